//! The engines' draws. Each domain is drawn once, shared between claims, and kept in the cache.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use claimant_contract::{Domain, Reply, Request, Value};
use claimant_inputs::{POOL_SIZE, describe, draw_embedded};
use claimant_workspace::cache::{Cache, digest};
use claimant_workspace::config::EMBEDDED_ENGINE;
use claimant_workspace::runner::{Runner, SETUP_PATIENCE};

use super::Ruling;
use super::lab::Lab;
use crate::verdict::Verdict;

pub type Pool = Arc<[Value]>;
type Slot = Arc<OnceLock<Result<Pool, Box<Ruling>>>>;

pub struct Pools {
    cache: Cache,
    entry: String,
    cached: OnceLock<HashMap<String, Pool>>,
    used: Mutex<HashMap<String, Slot>>,
    drew: AtomicBool,
    /// These never load the user's code, which would change what an engine draws.
    drawers: Mutex<Vec<Runner>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pools {
    pub fn new(cache: Cache, language: &str) -> Self {
        Self {
            cache,
            entry: format!("draws-{language}"),
            cached: OnceLock::new(),
            used: Mutex::default(),
            drew: AtomicBool::new(false),
            drawers: Mutex::default(),
        }
    }

    pub fn get(&self, lab: &Lab<'_>, engine: &str, domain: &Domain) -> Result<Pool, Box<Ruling>> {
        let key =
            digest(&(env!("CARGO_PKG_VERSION"), engine, lab.native_engine.get(), lab.config.seed, domain));
        let slot = locked(&self.used).entry(key.clone()).or_default().clone();
        let draw = || {
            let seed = super::seed_from(&(lab.config.seed, domain));
            if engine == EMBEDDED_ENGINE {
                return draw_embedded(domain, seed, POOL_SIZE)
                    .map(Pool::from)
                    .map_err(|why| undrawable(engine, domain, &why));
            }
            match self.cached.get_or_init(|| self.cache.load(&self.entry).unwrap_or_default()).get(&key) {
                Some(pool) => Ok(pool.clone()),
                None => self.draw_native(lab, domain, seed),
            }
        };
        slot.get_or_init(draw).clone()
    }

    fn draw_native(&self, lab: &Lab<'_>, domain: &Domain, seed: u64) -> Result<Pool, Box<Ruling>> {
        let engine = lab.dialect.engine;
        let broken =
            |why: String| Ruling::because(Verdict::ENVIRONMENT, format!("{engine} does not run: {why}"));
        let idle = locked(&self.drawers).pop();
        let mut drawer = idle
            .map_or_else(|| lab.launcher.obtain(false), Ok)
            .map_err(|error| broken(format!("{error:#}")))?;
        let reply =
            drawer.request(&Request::Draw { domain: domain.clone(), seed, count: POOL_SIZE }, SETUP_PATIENCE);
        let pool = read_draws(reply.map_err(|lost| broken(lost.to_string()))?, engine, domain);
        locked(&self.drawers).push(drawer);
        self.drew.store(true, Ordering::Relaxed);
        pool
    }

    /// Keeps what was drawn for the next run, with the older draws unless they have grown many.
    pub fn save(&self) -> anyhow::Result<()> {
        const MAX_UNUSED: usize = 2000;
        if !self.drew.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut pools =
            self.cached.get().filter(|cached| cached.len() < MAX_UNUSED).cloned().unwrap_or_default();
        pools.extend(
            locked(&self.used)
                .iter()
                .filter_map(|(key, slot)| Some((key.clone(), slot.get()?.clone().ok()?))),
        );
        self.cache.store(&self.entry, &pools)
    }
}

pub fn read_draws(reply: Reply, engine: &str, domain: &Domain) -> Result<Pool, Box<Ruling>> {
    match reply {
        Reply::Drawn(values) => Ok(values.into()),
        Reply::Failed(failure) => {
            Err(undrawable(engine, domain, &Ruling::of_failure(&failure).reason.unwrap_or_default()))
        }
        _ => Err(super::session::off_contract()),
    }
}

fn undrawable(engine: &str, domain: &Domain, why: &str) -> Box<Ruling> {
    Ruling::because(Verdict::BAD_DOMAIN, format!("{engine} cannot draw from `{}`: {why}", describe(domain)))
}
