package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.FAST;

import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandFamily;

/**
 * {@code LOLWUT}: a small picture, and the version. Ours is a wall with as many merlons as asked.
 */
final class LolwutCommand {
  private static final int USUAL_MERLONS = 8;
  private static final int MAX_MERLONS = 40;

  private LolwutCommand() {}

  static void declare(CommandFamily server) {
    server
        .read("LOLWUT [VERSION version] [merlons]", "Draws a redoubt.")
        .flags(FAST)
        .runs(LolwutCommand::draw);
  }

  private static void draw(Call call) {
    int next = 1;
    if (call.count() > 2 && call.arg(1).is("VERSION")) {
      call.integer(2); // All versions draw the same.
      next = 3;
    }
    int merlons =
        next < call.count() ? Math.clamp(call.integer(next), 2, MAX_MERLONS) : USUAL_MERLONS;
    int inside = 4 * merlons - 3;
    String side = " ".repeat(inside / 2 - 1);
    call.reply()
        .verbatim(
            String.join(
                "\n",
                " _  ".repeat(merlons).stripTrailing(),
                "| |_".repeat(merlons - 1) + "| |",
                "|" + side + " _ " + side + "|",
                "|" + (side + "| |" + side).replace(' ', '_') + "|",
                "",
                "Redoubt, speaking Redis ver. " + Handshake.REDIS_VERSION,
                ""));
  }
}
