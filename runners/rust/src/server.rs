//! Answers requests. The first process holds none of the user's code: like any harness that lacks what a request
//! needs, it becomes the one that has it, keeping its process and its descriptors.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::calls::Caller;
use crate::json::Json;
use crate::{channel, panics, Failure, Registry};

const HANDOVER: &str = "CLAIMANT_HANDOVER";
/// To the library's harness, and from there to a binary's.
const MAX_HANDOVERS: usize = 2;

struct Server {
    caller: Caller,
    /// How often the present request has been handed over.
    handovers: usize,
}

pub fn serve(register: fn(&mut Registry)) {
    panics::listen();
    let handover = env::var_os(HANDOVER).and_then(|path| {
        env::remove_var(HANDOVER);
        let text = fs::read_to_string(&path).ok();
        fs::remove_file(path).ok().and(Json::parse(&text?))
    });
    let mut server = Server { caller: Caller::default(), handovers: 0 };
    register(&mut server.caller.registry);
    if let Some(handover) = handover {
        server.caller.allow_effects = handover["allow_effects"].is_true();
        server.caller.reads_environment = handover["reads_environment"].is_true();
        server.handovers = handover["handovers"].count().unwrap_or(0);
        channel::send(&server.answer(&handover["request"]));
    }
    loop {
        server.handovers = 0;
        channel::send(&server.answer(&channel::receive()));
    }
}

impl Server {
    fn answer(&mut self, request: &Json) -> Json {
        match request.variant() {
            ("hello", setup) => {
                self.caller.allow_effects = setup["allow_effects"].is_true();
                channel::ask("hello".into())
            }
            ("describe" | "exports", _) => channel::ask(request.clone()),
            ("inspect", _) if panics::are_checks_on() => channel::ask(request.clone()),
            ("call", call) => self.call(request, call),
            ("probe", probe) => self.probe(request, probe),
            ("observe", _) => channel::ask(Json::tagged(
                "observe",
                Json::object([
                    ("all_variables", self.caller.reads_environment.into()),
                    ("volatile", self.caller.allow_effects.into()),
                ]),
            )),
            // Statics cannot be forgotten.
            ("reset", _) => Json::tagged("reset", false),
            (other, _) => Json::tagged(
                "failed",
                Failure::Unsupported(format!("the Rust runner cannot `{other}`")).to_json(),
            ),
        }
    }

    fn call(&mut self, request: &Json, call: &Json) -> Json {
        panics::set_tracing(call["trace"].is_true());
        let (mut values, mut failures) = (Vec::new(), Vec::new());
        for (at, input) in call["inputs"].items().iter().enumerate() {
            values.push(
                self.caller.call(&call["site"], input).and_then(|value| value.write()).unwrap_or_else(
                    |failure| {
                        failures.push(Json::Array(vec![at.into(), self.report(request, &failure)]));
                        Json::Null
                    },
                ),
            );
            channel::report_progress();
        }
        Json::tagged(
            "results",
            Json::object([("values", Json::Array(values)), ("failures", Json::Array(failures))]),
        )
    }

    fn probe(&mut self, request: &Json, probe: &Json) -> Json {
        let failure = match self.caller.route(Json::tagged("probe", probe["property"].clone())) {
            Ok(route) if route["reply"] != Json::Null => return route["reply"].clone(),
            Ok(route) => Failure::Elsewhere(route["harness"].text().unwrap_or_default().to_owned()),
            Err(failure) => failure,
        };
        #[cfg(feature = "proptest")]
        if let Some(property) = self.caller.registry.property.filter(|_| self.handovers > 0) {
            return Json::tagged("probed", crate::probe::run(property, probe, &mut self.caller));
        }
        let stopped =
            [("runs", 0.into()), ("witness", Json::object([])), ("failure", self.report(request, &failure))];
        Json::tagged("probed", Json::tagged("failed", Json::object(stopped)))
    }

    /// Does not return if another harness can do better.
    fn report(&self, request: &Json, failure: &Failure) -> Json {
        match failure {
            Failure::Elsewhere(harness) if self.handovers < MAX_HANDOVERS => {
                let error = self.hand_over(request, harness);
                Failure::Unsupported(format!("cannot start {harness}: {error}")).to_json()
            }
            _ => failure.to_json(),
        }
    }

    fn hand_over(&self, request: &Json, harness: &str) -> std::io::Error {
        let path: PathBuf = env::temp_dir().join(HANDOVER);
        let handover = Json::object([
            ("allow_effects", self.caller.allow_effects.into()),
            ("reads_environment", self.caller.reads_environment.into()),
            ("handovers", (self.handovers + 1).into()),
            ("request", request.clone()),
        ]);
        let written = fs::write(&path, handover.to_string());
        written.err().unwrap_or_else(|| Command::new(harness).env(HANDOVER, path).exec())
    }
}
