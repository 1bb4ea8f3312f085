package dev.redoubt.benchmark;

import dev.redoubt.benchmark.workload.Notation;
import dev.redoubt.benchmark.workload.Role;
import dev.redoubt.benchmark.workload.Workload;
import dev.redoubt.benchmark.workload.Workload.Trait;
import dev.redoubt.cli.bench.load.Clients;
import dev.redoubt.cli.bench.load.Load;
import dev.redoubt.cli.bench.load.Plan;
import dev.redoubt.cli.bench.load.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A row's connections to one server. It fails a run in which the server did less than the row. */
final class Traffic {
  private final Workload row;
  private final Load load;
  private final List<Clients> extras = new ArrayList<>();
  private final Clients clients;

  Traffic(Workload row, Notation notation, Load load) throws IOException {
    this.row = row;
    this.load = load;
    for (Role role : row.extras()) {
      extras.add(load.connect(notation.crowd(role, row.data())));
      extras.getLast().start(role.mix().isEmpty() ? Plan.times(0) : Plan.ENDLESS);
    }
    clients = load.connect(notation.crowd(row.clients(), row.data()));
    if (row.has(Trait.RECONNECTS)) {
      clients.reconnectForEachBatch();
    }
  }

  Tally run(Plan plan) throws IOException {
    Tally tally = load.run(clients, plan);
    check(tally);
    for (Clients extra : extras) {
      check(extra.tally());
      if (row.has(Trait.HEARD)) {
        load.awaitMessages(tally, extra, Load.PATIENCE);
        extra.start(Plan.times(0));
      }
    }
    return tally;
  }

  boolean haveExtrasHeard() {
    return extras.stream().anyMatch(extra -> extra.tally().messages() > 0);
  }

  private void check(Tally tally) throws IOException {
    Contents.checkNoErrors(tally);
    if (tally.misses() > 0 && !row.has(Trait.MISSES)) {
      throw new IOException(tally.misses() + " replies were nil or empty, so the data has run out");
    }
  }
}
