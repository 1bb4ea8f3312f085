package dev.redoubt.server.replication;

import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.ReplicationLog;
import dev.redoubt.server.disk.Disk;
import dev.redoubt.server.disk.Drive;
import dev.redoubt.server.disk.WriteStream;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.persistence.Snapshots;

/**
 * Gives the node's stream of writes to the backlog and to the append-only file, the same bytes to
 * both, whether the journal or a primary is their source.
 */
final class Recorder implements WriteStream {
  private final Engine engine;
  private final ReplicationLog log = new ReplicationLog(new Backlog());
  private final Replay replay;
  private final Disk disk;
  private Role role = Role.NONE;

  Recorder(Engine engine, Snapshots snapshots, Drive drive) {
    this.engine = engine;
    replay = new Replay(engine, this);
    disk = new Disk(engine, snapshots, this, drive);
  }

  Replay replay() {
    return replay;
  }

  Disk disk() {
    return disk;
  }

  /** From now on the journal is the source. The history must be this node's own by now. */
  void lead() {
    role = Role.PRIMARY;
    if (log.isActive()) {
      recordJournal();
    } else if (disk.durability().isOn()) {
      activateLog();
    }
  }

  void follow() {
    engine.journal().detach();
    if (role != Role.REPLICA) {
      replay.countAllAsLogged();
    }
    role = Role.REPLICA;
    disk.noteChange();
  }

  void append(long address, long length) {
    log.backlog().append(address, length);
    disk.append(address, length);
  }

  @Override
  public void activateLog() {
    if (role == Role.PRIMARY && !log.isActive()) {
      log.activate();
      recordJournal();
    }
  }

  @Override
  public Role role() {
    return role;
  }

  @Override
  public ReplicationLog log() {
    return log;
  }

  @Override
  public int selectedDatabase() {
    return replay.selectedDatabase();
  }

  @Override
  public void select(int database) {
    replay.select(database);
  }

  @Override
  public boolean hasDiverged() {
    return replay.hasDiverged();
  }

  @Override
  public boolean hasUnloggedWrites() {
    return role == Role.REPLICA && replay.hasOwnWrites();
  }

  private void recordJournal() {
    engine.journal().attach(bytes -> append(bytes.address(), bytes.length()), log.backlog().end());
    disk.noteChange();
  }
}
