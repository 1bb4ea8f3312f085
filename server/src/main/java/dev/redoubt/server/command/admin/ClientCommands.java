package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Blocking;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.ClientOptions;
import dev.redoubt.server.engine.ClientOptions.Replies;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Declaration;
import java.util.function.Consumer;

/** {@code CLIENT}: a connection's own options, and the operator's view of all connections. */
final class ClientCommands {
  private final CommandFamily family;

  private ClientCommands(CommandTable table) {
    family = table.family("connection", Category.CONNECTION);
  }

  static void declare(CommandTable table, Handshake handshake) {
    table.family("connection").command("CLIENT", "Shows and steers connections.").hasSubcommands();
    ClientCommands commands = new ClientCommands(table);
    commands.declareOwn(handshake);
    commands.declareOperators();
    Help.declare(commands.family, "CLIENT");
  }

  private void declareOwn(Handshake handshake) {
    client("ID", "Tells this connection's number.")
        .runs(call -> call.reply().integer(call.client().id()));
    client("INFO", "Describes this connection.")
        .runs(call -> call.reply().verbatim(call.client().describe() + "\n"));
    client("GETNAME", "Tells this connection's name.").runs(ClientCommands::getName);
    client("SETNAME connection-name", "Names this connection.")
        .runs(answeringOk(call -> call.client().setName(handshake.name(call.arg(2)))));
    client("SETINFO LIB-NAME libname|LIB-VER libver", "Says which library uses this connection.")
        .runs(answeringOk(call -> setInfo(call, handshake)));
    client("REPLY ON|OFF|SKIP", "Turns replies on or off, or leaves out the next one.")
        .runs(ClientCommands::chooseReplies);
    client("NO-TOUCH ON|OFF", "Keeps this connection from marking keys as used.")
        .runs(answeringOk(call -> call.client().setTouchesKeys(!isOn(call))));
    client("NO-EVICT ON|OFF", "Marks this connection as one to keep when memory is short.")
        .flags(ADMIN)
        .runs(answeringOk(call -> call.client().options().noEvict = isOn(call)));
  }

  private void declareOperators() {
    String type = "TYPE <NORMAL|MASTER|REPLICA|PUBSUB>";
    client("LIST [" + type + "|ID client-id...]", "Describes connections, one a line.")
        .flags(ADMIN)
        .runs(ClientList::list);
    client(
            "KILL address|<ID client-id|"
                + type
                + "|USER username|ADDR address|LADDR address|SKIPME <YES|NO>|MAXAGE seconds>...",
            "Closes the connections that match every filter.")
        .flags(ADMIN)
        .runs(ClientList::kill);
    client("UNBLOCK client-id [TIMEOUT|ERROR]", "Ends a connection's wait for keys.")
        .flags(ADMIN)
        .runs(ClientCommands::unblock);
    ClientPause pause = new ClientPause();
    client("PAUSE milliseconds [WRITE|ALL]", "Makes writes, or all commands, wait for a time.")
        .flags(ADMIN)
        .runs(answeringOk(pause::begin));
    client("UNPAUSE", "Ends a pause early.")
        .flags(ADMIN)
        .runs(answeringOk(call -> pause.end(call.engine())));
  }

  private Declaration client(String usage, String summary) {
    return family.command("CLIENT|" + usage, summary).flags(NOSCRIPT, LOADING, STALE);
  }

  private static Command.Handler answeringOk(Consumer<Call> action) {
    return call -> {
      action.accept(call);
      call.reply().ok();
    };
  }

  private static void unblock(Call call) {
    if (call.count() > 4) {
      throw CommandException.syntax();
    }
    boolean withError = call.count() == 4 && call.arg(3).is("ERROR");
    if (call.count() == 4 && !withError && !call.arg(3).is("TIMEOUT")) {
      throw new CommandException("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
    }
    Client client = call.engine().clients().withId(call.integer(2));
    Blocking blocking = call.engine().blocking();
    Consumer<Reply> error = reply -> reply.error("UNBLOCKED client unblocked via CLIENT UNBLOCK");
    call.reply()
        .flag(
            client != null
                && (withError ? blocking.unblock(client, error) : blocking.timeOut(client)));
  }

  private static void getName(Call call) {
    String name = call.client().options().name;
    if (name.isEmpty()) {
      call.reply().nil();
    } else {
      call.reply().bulk(name);
    }
  }

  private static void setInfo(Call call, Handshake handshake) {
    ClientOptions options = call.client().options();
    String attribute = call.arg(2).toLatin1();
    switch (Ascii.toUpperCase(attribute)) {
      case "LIB-NAME" -> options.libraryName = handshake.label(call.arg(3), attribute);
      case "LIB-VER" -> options.libraryVersion = handshake.label(call.arg(3), attribute);
      default -> throw new CommandException("ERR Unrecognized option '" + attribute + "'");
    }
  }

  private static void chooseReplies(Call call) {
    ClientOptions options = call.client().options();
    if (call.arg(2).is("SKIP")) {
      options.replies = options.replies == Replies.OFF ? Replies.OFF : Replies.SKIP_NEXT;
    } else if (isOn(call)) {
      options.replies = Replies.ON;
      call.reply().ok();
    } else {
      options.replies = Replies.OFF;
    }
  }

  private static boolean isOn(Call call) {
    if (!call.arg(2).is("ON") && !call.arg(2).is("OFF")) {
      throw CommandException.syntax();
    }
    return call.arg(2).is("ON");
  }
}
