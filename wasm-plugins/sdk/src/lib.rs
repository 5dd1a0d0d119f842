//! Turns an adapter into a WASM plugin: implement [`Plugin`], and pass the type to [`export!`].

#[doc(hidden)]
pub mod exports;
#[doc(hidden)]
pub mod server;
mod sources;

pub use claimant_contract as contract;
use claimant_contract::{Description, Failure, FileIndex, Hello, Mutation, Reported, Site, Symbol, Value};
pub use exports::user_code;
pub use sources::Sources;

/// One language. A new value is made whenever claimant wants the user's modules forgotten.
pub trait Plugin: Default {
    /// The language, its files and its interpreter. The contract's version and the capabilities are filled in,
    /// but for `mutants`.
    fn hello(&self) -> Hello;

    fn index(&self, file: &str, source: &str) -> FileIndex;

    /// What its own gates find in the file. It is asked only if `hello` lists `gates`.
    fn findings(&self, _file: &str, _source: &str) -> Vec<Reported> {
        Vec::new()
    }

    /// The file's mutations. It is asked only if `hello` lists the capability `mutants`.
    fn mutants(&self, _file: &str, _source: &str) -> Vec<Mutation> {
        Vec::new()
    }

    /// Loads the symbol's module, and says what the symbol is.
    fn describe(&mut self, symbol: &Symbol, sources: &Sources) -> Result<Description, Stop>;

    /// Makes one call. An error that it raises needs its frames only if `trace` is set.
    fn call(&mut self, site: &Site, args: &[Value], trace: bool, sources: &Sources) -> Result<Value, Stop>;
}

/// Why a method of [`Plugin`] has no result.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The call failed, or the module did not load.
    Failed(Failure),
    /// The module, or the name in it, does not exist. These names do.
    Missing(Vec<String>),
    /// From [`Sources::read`]: the method will be run again once claimant has handed over this file.
    Needs(String),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// Defines the module's exports for a type that implements [`Plugin`].
#[macro_export]
macro_rules! export {
    ($plugin:ty) => {
        const _: () = {
            ::std::thread_local! {
                static SERVER: ::std::cell::RefCell<$crate::server::Server<$plugin>> = Default::default();
            }

            #[unsafe(no_mangle)]
            extern "C" fn claimant_plugin_v1() -> usize {
                $crate::exports::start()
            }

            #[unsafe(no_mangle)]
            extern "C" fn claimant_buffer(length: usize) -> usize {
                $crate::exports::buffer(length)
            }

            #[unsafe(no_mangle)]
            extern "C" fn claimant_exchange() -> u64 {
                SERVER.with_borrow_mut($crate::exports::exchange)
            }
        };
    };
}
