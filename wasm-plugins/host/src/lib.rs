//! Runs a WASM plugin as an adapter. The host is a process of its own, which speaks the ordinary contract and is
//! supervised like any runner.

mod channel;
mod compiled;
mod instance;
mod relay;
pub mod scaffold;

use std::io;
use std::path::Path;

use claimant_contract::{Quit, Reply};

use crate::channel::Channel;
use crate::instance::Instance;
use crate::relay::Relay;

pub struct Plugin<'a> {
    pub path: &'a Path,
    /// The hash that the file must have.
    pub blake3: Option<&'a str>,
    /// The most bytes of memory that it may have.
    pub memory: usize,
}

/// Why the host serves no further request.
enum Ending {
    /// claimant has gone.
    Closed,
    /// The user's code reached a limit.
    Limit(Quit),
    /// What the plugin did or is, as what follows its name in a sentence.
    Fault(String),
}

impl From<io::Error> for Ending {
    fn from(_: io::Error) -> Self {
        Self::Closed
    }
}

/// Answers the requests on descriptor 3 until they end or the plugin fails.
pub fn serve(plugin: &Plugin<'_>) -> anyhow::Result<()> {
    let mut channel = Channel::open()?;
    let name = plugin.path.file_name().unwrap_or_default().display();
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(2 * instance::STACK);
        thread.spawn_scoped(scope, || {
            let Err(ending) = run(plugin, &mut channel);
            let quit = match ending {
                Ending::Closed => return,
                Ending::Limit(quit) => quit,
                Ending::Fault(what) => Quit::Fault(format!("the plugin {name} {what}")),
            };
            // If this fails, nobody is left to tell.
            let _ = channel.send(&Reply::Quit(quit));
        })?;
        Ok(())
    })
}

fn run(plugin: &Plugin<'_>, channel: &mut Channel) -> Result<std::convert::Infallible, Ending> {
    // A fault is the reply to a request, so the first is awaited before anything can go wrong.
    let mut request = channel.receive()?;
    let module = channel.while_busy(|| compiled::load(plugin));
    let module = module.map_err(|error| Ending::Fault(format!("cannot be loaded: {error:#}")))?;
    let mut relay = Relay { instance: Instance::start(&module, plugin.memory)?, channel };
    loop {
        relay.serve(&request)?;
        request = relay.channel.receive()?;
    }
}
