package dev.redoubt.server.command.geo;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.KeyUse.OVERWRITE;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.StoredMembers;
import dev.redoubt.server.command.geo.Query.Dialect;
import dev.redoubt.server.command.geo.Search.Hit;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.RequestLimits;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.SortedSetValue;
import java.util.List;
import java.util.function.BiConsumer;

/** Finding the members near a place. */
final class GeoSearchCommands {
  private static final String UNIT = " <" + Unit.SYNTAX + ">";
  private static final String AREA =
      " <FROMMEMBER member|FROMLONLAT longitude latitude> <BYRADIUS radius"
          + UNIT
          + "|BYBOX width height"
          + UNIT
          + ">";
  private static final String CHOICE = " [ASC|DESC] [COUNT count [ANY]]";
  private static final String EXTRAS = " [WITHCOORD] [WITHDIST] [WITHHASH]";

  private GeoSearchCommands() {}

  static void declare(CommandFamily geo) {
    geo.read("GEOSEARCH key" + AREA + CHOICE + EXTRAS, "Lists the members in a circle or box.")
        .key(READ)
        .runs(call -> answer(call, new Query(call, Dialect.SEARCH), 2));
    geo.write(
            "GEOSEARCHSTORE destination source" + AREA + CHOICE + " [STOREDIST]",
            "Stores the members in a circle or box.")
        .flags(DENYOOM)
        .key(OVERWRITE)
        .key(READ)
        .runs(call -> answer(call, new Query(call, Dialect.SEARCH_AND_STORE), 3));
    declareRadius(geo, "GEORADIUS", "longitude latitude", 6, GeoSearchCommands::aroundPoint);
    declareRadius(geo, "GEORADIUSBYMEMBER", "member", 5, GeoSearchCommands::aroundMember);
  }

  private static void declareRadius(
      CommandFamily geo,
      String name,
      String center,
      int firstOption,
      BiConsumer<Call, Dialect> handler) {
    String arguments = " key " + center + " radius" + UNIT + CHOICE + EXTRAS;
    geo.write(
            name + arguments + " [STORE destination|STOREDIST destination]",
            "An old form of GEOSEARCH and GEOSEARCHSTORE.")
        .flags(DENYOOM)
        .key(READ)
        .keyAfter("STORE", firstOption, OVERWRITE)
        .keyAfter("STOREDIST", firstOption, OVERWRITE)
        .event("georadiusstore")
        .runs(call -> handler.accept(call, Dialect.RADIUS));
    geo.read(name + "_RO" + arguments, "An old form of GEOSEARCH.")
        .key(READ)
        .runs(call -> handler.accept(call, Dialect.RADIUS_READ_ONLY));
  }

  private static void aroundPoint(Call call, Dialect dialect) {
    Query query = new Query(call, dialect);
    query.readPoint(2);
    query.readRadius(4);
    answer(call, query, 6);
  }

  private static void aroundMember(Call call, Dialect dialect) {
    Query query = new Query(call, dialect);
    if (query.set.size() > 0) {
      query.readMember(2);
      query.readRadius(3);
    }
    answer(call, query, 5);
  }

  private static void answer(Call call, Query query, int firstOption) {
    query.readOptions(firstOption);
    if (query.destination > 0) {
      store(call, query, query.run());
    } else {
      list(call.reply(), query, query.run());
    }
  }

  private static void list(Reply reply, Query query, List<Hit> hits) {
    SortedSetValue.Cursor cursor = query.set.cursor();
    for (Hit hit : hits) {
      cursor.load(hit.bookmark());
    }
    int extras = query.extras();
    reply.array(hits.size());
    for (Hit hit : hits) {
      if (extras > 0) {
        reply.array(1L + extras);
      }
      reply.bulk(cursor.memberAt(hit.bookmark()));
      if (query.withDistance) {
        query.unit.writeMeters(reply, hit.meters());
      }
      if (query.withHash) {
        reply.integer((long) hit.score());
      }
      if (query.withPoint) {
        Point.ofScore(hit.score()).write(reply);
      }
    }
  }

  /** The result is logged, since another machine's trigonometry may differ in the last digit. */
  private static void store(Call call, Query query, List<Hit> hits) {
    Slice key = call.arg(query.destination);
    Entry draft = call.database().draft();
    if (!hits.isEmpty()) {
      SortedSetValue.Cursor cursor = query.set.cursor();
      RequestLimits.checkCopy(
          call,
          () ->
              hits.stream()
                  .map(hit -> cursor.memberAt(hit.bookmark()))
                  .mapToLong(SortedSetValue::footprintBytes)
                  .sum());
      SortedSetValue result = draft.asSortedSet();
      result.expect(hits.size());
      for (Hit hit : hits) {
        double score = query.storesDistance ? query.unit.fromMeters(hit.meters()) : hit.score();
        result.put(cursor.memberAt(hit.bookmark()), score);
      }
    }
    StoredMembers.log(call, key, draft.asSortedSet());
    call.key(query.destination).moveFrom(draft);
    call.reply().integer(hits.size());
  }
}
