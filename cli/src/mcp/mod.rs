//! A Model Context Protocol server on stdin and stdout. Each tool is one run of this program, so it sees the files as
//! they are now, and can be stopped.

mod tools;

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use claimant_workspace::shutdown;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::tools::TOOLS;

/// In characters. A longer answer loses its middle, since the totals come last.
const MAX_ANSWER: usize = 16_000;
const KEPT_END: usize = 1_500;
const POLL: Duration = Duration::from_millis(2);

const INSTRUCTIONS: &str = "claimant checks claims about functions. After changing code, call `verify` and `check`, \
    and mend the code where they fail. `try` tests an idea without recording it, and `grade` shows what the tests \
    miss. Only a person may accept a failure, retire a claim or sign anything off, so no tool here does.";

struct Server {
    /// Found at the start, since an upgrade leaves the running program with no path.
    program: PathBuf,
    folder: PathBuf,
}

/// Returns when the client closes stdin.
pub fn serve(folder: &Path) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        Server { program: std::env::current_exe()?, folder: folder.to_owned() }
            .serve(rmcp::transport::stdio())
            .await?
            .waiting()
            .await?;
        Ok(())
    });
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("claimant", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(tools::Tool::listed).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = TOOLS.iter().find(|tool| tool.name == request.name);
        let tool = tool
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None))?;
        let (mut command, arguments) = (Command::new(&self.program), request.arguments.unwrap_or_default());
        command.current_dir(&self.folder).env("NO_COLOR", "1");
        let work = move || run(command.args((tool.words)(arguments.into())?), || context.ct.is_cancelled());
        let result = match tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(result.into())
    }
}

/// A check that finds something has still run, so only one that could not is an error.
fn run(command: &mut Command, is_cancelled: impl Fn() -> bool) -> anyhow::Result<String> {
    let mut output = tempfile::tempfile()?;
    let mut child = shutdown::spawn(
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?),
    )?;
    while matches!(child.try_wait(), Ok(None)) && !is_cancelled() {
        std::thread::sleep(POLL);
    }
    shutdown::kill(&mut child);
    let mut text = String::new();
    output.rewind()?;
    output.read_to_string(&mut text)?;
    match child.wait()?.code() {
        Some(0) => Ok(format!("PASSED\n{}", compact(&text))),
        Some(1) => Ok(format!("FAILED\n{}", compact(&text))),
        _ => anyhow::bail!("COULD NOT RUN\n{}", compact(&text)),
    }
}

fn compact(text: &str) -> String {
    let text: Vec<char> = text.trim_end().chars().collect();
    if text.len() <= MAX_ANSWER {
        return text.into_iter().collect();
    }
    let (start, end) = (&text[..MAX_ANSWER - KEPT_END], &text[text.len() - KEPT_END..]);
    let gap =
        format!("\n[{} characters are left out; ask about fewer keys or paths]\n", text.len() - MAX_ANSWER);
    start.iter().copied().chain(gap.chars()).chain(end.iter().copied()).collect()
}
