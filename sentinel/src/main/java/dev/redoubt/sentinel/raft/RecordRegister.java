package dev.redoubt.sentinel.raft;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import io.microraft.statemachine.StateMachine;
import java.util.List;
import java.util.function.Consumer;

/** What the Raft log is applied to: one record, which takes only the version after its own. */
final class RecordRegister implements StateMachine {
  private GroupRecord record = Records.NONE;

  GroupRecord record() {
    return record;
  }

  @Override
  public Object runOperation(long commitIndex, Object operation) {
    var next = (GroupRecord) operation;
    if (next.getVersion() == Math.max(record.getVersion(), next.getFoundingVersion()) + 1) {
      record = next;
    }
    return record;
  }

  @Override
  public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    chunks.accept(record);
  }

  @Override
  public void installSnapshot(long commitIndex, List<Object> chunks) {
    record = (GroupRecord) chunks.getFirst();
  }

  @Override
  public Object getNewTermOperation() {
    return Records.NONE;
  }
}
