package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.ALLOW_BUSY;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.NO_AUTH;
import static dev.redoubt.server.declaration.Flag.STALE;

import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.protocol.session.SubscribedMode;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.ClientOptions;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;

/** What a client sends to open, check and end its connection. */
final class ConnectionCommands {
  private static final Flag[] AT_ANY_TIME = {NOSCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY};

  private ConnectionCommands() {}

  static void declare(CommandTable table, Handshake handshake) {
    CommandFamily connection = table.family("connection", Category.CONNECTION);
    connection
        .command(
            "HELLO [protover [AUTH username password] [SETNAME clientname]]",
            "Chooses RESP 2 or 3, and describes the node.")
        .flags(AT_ANY_TIME)
        .runs(call -> hello(call, handshake));
    connection
        .command("AUTH [username] password", "Signs in as a user, or as the default one.")
        .flags(AT_ANY_TIME)
        .runs(call -> handshake.auth(call.client(), call.args(), call.reply()));
    connection
        .command("PING [message]", "Answers PONG, or the message.")
        .flags(FAST)
        .runs(ConnectionCommands::ping);
    connection
        .command("ECHO message", "Answers with the message.")
        .flags(LOADING, STALE, FAST)
        .runs(call -> call.reply().bulk(call.arg(1)));
    connection
        .command("SELECT index", "Moves this connection to another database.")
        .flags(LOADING, STALE, FAST)
        .runs(ConnectionCommands::select);
    connection
        .command("RESET", "Makes this connection as it was when it opened.")
        .flags(AT_ANY_TIME)
        .neverQueued()
        .runs(ConnectionCommands::reset);
    connection
        .command("QUIT", "Closes this connection after its replies.")
        .flags(AT_ANY_TIME)
        .arity(-1)
        .neverQueued()
        .runs(ConnectionCommands::quit);
  }

  private static void hello(Call call, Handshake handshake) {
    boolean replica = call.engine().settings().get(NodeSettings.REPLICAOF).isPresent();
    handshake.hello(call.client(), call.args(), call.reply(), replica ? "replica" : "master");
    call.client().useResp3(call.reply().isResp3());
  }

  private static void ping(Call call) {
    if (call.count() > 2) {
      throw CommandException.wrongArity(call.command());
    }
    boolean inMode = call.client().listening().isSubscribed() && !call.client().isResp3();
    SubscribedMode.ping(call.args(), call.reply(), inMode);
  }

  private static void select(Call call) {
    call.client().select(call.database(1));
    call.reply().ok();
  }

  /** The library's name and version stay, since it is still the same library. */
  private static void reset(Call call) {
    Client client = call.client();
    client.detachAll();
    client.select(call.numbered(0));
    client.identity().reset();
    client.setName("");
    client.setTouchesKeys(true);
    client.options().noEvict = false;
    client.options().replies = ClientOptions.Replies.ON;
    client.useResp3(false);
    call.reply().useResp3(false);
    call.reply().status("RESET");
  }

  private static void quit(Call call) {
    call.reply().ok();
    call.client().finish();
  }
}
