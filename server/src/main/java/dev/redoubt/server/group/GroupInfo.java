package dev.redoubt.server.group;

import dev.redoubt.protocol.control.Records;
import dev.redoubt.protocol.control.wire.GroupRecord;
import dev.redoubt.protocol.session.InfoReport.Fields;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.replication.group.Membership;
import dev.redoubt.server.engine.Engine;

/** The group's share of {@code INFO}. */
final class GroupInfo {
  private GroupInfo() {}

  static void declare(Engine engine, Membership membership) {
    engine.info().add(Section.REPLICATION, fields -> write(fields, membership.record()));
  }

  private static void write(Fields fields, GroupRecord record) {
    if (Records.exists(record)) {
      fields.put("group_name", record.getName());
      fields.put("group_epoch", record.getEpoch());
      fields.put(
          "group_in_sync_nodes",
          record.getMembersList().stream().filter(Records::isInSync).count());
    }
  }
}
