package dev.redoubt.it.simulation;

import dev.redoubt.protocol.control.wire.NodeState;
import dev.redoubt.replication.group.LoadedLog;

/** A node's folder between two runs. */
final class SimulatedDisk {
  NodeState state;
  Log log = Log.EMPTY;
  LoadedLog quality = LoadedLog.DOUBTFUL;

  /** The run whose every acknowledged write is truly in the log, whatever the node believes. */
  long completeRun;

  void keep(Log kept, LoadedLog keptQuality, long keptRun) {
    log = kept;
    quality = keptQuality;
    completeRun = keptRun;
  }

  void loseTail(int writes) {
    keep(log.cutTo(log.length() - writes), LoadedLog.DOUBTFUL, 0);
  }
}
