//! What one claim's search tried, kept so that it can be tried again at once.

use std::sync::Arc;
use std::time::Duration;

use claimant_contract::Value;

use crate::check::calls::Translator;
use crate::check::lockstep::{Evaluator, Judge};
use crate::check::order::Order;

pub struct Tape {
    program: Arc<dyn Judge>,
    translator: Translator,
    seed: u64,
    order_matters: bool,
    /// In the order in which they ran: pins, then edges, then the rest.
    pub inputs: Vec<Vec<Value>>,
    /// The longest that one batch took.
    pub slowest: Duration,
}

impl Tape {
    pub fn of(Evaluator { program, translator, seed, order }: &Evaluator) -> Self {
        Self {
            program: program.clone(),
            translator: translator.clone(),
            seed: *seed,
            order_matters: order.matters,
            inputs: Vec::new(),
            slowest: Duration::ZERO,
        }
    }

    pub fn keep(&mut self, batch: &[Vec<Value>], taken: Duration) {
        self.inputs.extend_from_slice(batch);
        self.slowest = self.slowest.max(taken);
    }

    pub fn evaluator(&self) -> Evaluator {
        Evaluator {
            program: self.program.clone(),
            translator: self.translator.clone(),
            seed: self.seed,
            order: Order::new(self.order_matters),
        }
    }
}
