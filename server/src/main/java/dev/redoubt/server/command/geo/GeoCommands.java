package dev.redoubt.server.command.geo;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.UPDATE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.SortedSetValue;

/** Storing places and asking about single ones. */
public final class GeoCommands {
  private static final int WORDS_PER_PLACE = 3;

  private GeoCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily geo = table.family("geo", Category.GEO);
    geo.write(
            "GEOADD key [NX|XX] [CH] <longitude latitude member>...",
            "Adds places to a sorted set, or moves them.")
        .flags(DENYOOM)
        .key(UPDATE)
        .members(4, WORDS_PER_PLACE)
        .event("zadd")
        .runs(GeoCommands::geoadd);
    geo.read("GEOPOS key [member]...", "Fetches the longitudes and latitudes of members.")
        .key(READ)
        .members(2, 1)
        .runs(GeoCommands::geopos);
    geo.read("GEOHASH key [member]...", "Spells the places of members as geohashes.")
        .key(READ)
        .members(2, 1)
        .runs(GeoCommands::geohash);
    geo.read(
            "GEODIST key member member [" + Unit.SYNTAX + "]",
            "Measures the distance between two members.")
        .key(READ)
        .members(2, 1)
        .runs(GeoCommands::geodist);
    GeoSearchCommands.declare(geo);
  }

  private static void geoadd(Call call) {
    boolean onlyNew = false;
    boolean onlyKnown = false;
    boolean countsMoves = false;
    int first = 2;
    for (; ; first++) {
      Slice option = call.arg(first);
      if (option.is("NX")) {
        onlyNew = true;
      } else if (option.is("XX")) {
        onlyKnown = true;
      } else if (option.is("CH")) {
        countsMoves = true;
      } else {
        break;
      }
    }
    if ((onlyNew && onlyKnown) || (call.count() - first) % WORDS_PER_PLACE != 0) {
      throw CommandException.syntax();
    }
    double[] scores = scores(call, first);

    SortedSetValue set = call.key(1).asSortedSet();
    if (!onlyKnown || set.size() > 0) {
      set.expect(scores.length);
    }
    int counted = 0;
    for (int i = 0; i < scores.length; i++) {
      Slice member = call.arg(first + WORDS_PER_PLACE * i + 2);
      boolean isConditional = onlyNew || onlyKnown;
      if (!isConditional || (Double.isNaN(set.score(member)) ? onlyNew : onlyKnown)) {
        double old = set.put(member, scores[i]);
        counted += (countsMoves ? old != scores[i] : Double.isNaN(old)) ? 1 : 0;
      }
    }
    call.reply().integer(counted);
  }

  private static double[] scores(Call call, int first) {
    double[] scores = new double[(call.count() - first) / WORDS_PER_PLACE];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (double) GeoHash.of(Point.parse(call, first + WORDS_PER_PLACE * i));
    }
    return scores;
  }

  private static void geopos(Call call) {
    SortedSetValue set = call.key(1).asSortedSet();
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      Point point = Point.ofMember(set, call.arg(i));
      if (point == null) {
        call.reply().nilArray();
      } else {
        point.write(call.reply());
      }
    }
  }

  private static void geohash(Call call) {
    SortedSetValue set = call.key(1).asSortedSet();
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      Point point = Point.ofMember(set, call.arg(i));
      if (point == null) {
        call.reply().nil();
      } else {
        call.reply().bulk(GeoHash.text(point));
      }
    }
  }

  private static void geodist(Call call) {
    if (call.count() > 5) {
      throw CommandException.syntax();
    }
    Unit unit = call.count() == 5 ? Unit.parse(call, 4) : Unit.M;
    SortedSetValue set = call.key(1).asSortedSet();
    Point from = Point.ofMember(set, call.arg(2));
    Point to = Point.ofMember(set, call.arg(3));
    if (from == null || to == null) {
      call.reply().nil();
    } else {
      unit.writeMeters(call.reply(), from.metersTo(to));
    }
  }
}
