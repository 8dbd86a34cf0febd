const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("ruleslawyer");
  const server = { command: settings.get("command"), args: ["lsp"] };
  const documentSelector = settings.get("languages").map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("ruleslawyer", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
