package dev.redoubt.benchmark.workload;

import java.util.List;

/** Lua, of the sizes that libraries send. The scripts are resources of this package. */
final class ScriptRows {
  private static final String QUEUE = " 4 q:id q:waiting q:active q:events ";
  private static final String ADD_JOB = "EVALSHA {add-job.lua}" + QUEUE + "email {100B} {1..5}";
  private static final String LIMIT = "EVALSHA {rate-limiter.lua} 1 bucket:{user} 100 10 1";
  private static final String SHOP = "EVALSHA {update-cart.lua} 1 cart:{user} sku-{item} {1..9}";

  private static final DataSet BUCKETS = DataSet.over("user", 10_000).fill(LIMIT);
  private static final DataSet BACKLOG =
      DataSet.over("job", 1_000).fill("EVALSHA {add-job.lua}" + QUEUE + "job-{job} {100B} 5");
  private static final DataSet CARTS = DataSet.over("user", 200).and("item", 10).fill(SHOP);
  private static final DataSet STOCK =
      DataSet.over("item", 10_000)
          .fill("FUNCTION LOAD REPLACE {+stock.lua}", "HSET stock:{item} free 1000000000 held 0");

  static final List<Workload> ALL =
      List.of(
          DataSet.EMPTY.row(
              "lua-lock",
              "SET lock:{next} token NX PX 30000; EVALSHA {unlock.lua} 1 lock:{=next} token"),
          DataSet.EMPTY.row("lua-compute", "EVALSHA {checksum.lua} 0 {1KB}").depth(1),
          DataSet.EMPTY
              .row("lua-text", "EVALSHA {parse-record.lua} 0 {1KB} 1.{100000..999999}E12")
              .depth(4),
          BUCKETS.row("lua-rate-limiter", LIMIT).depth(16),
          BACKLOG
              .row("lua-job-queue", ADD_JOB + "; EVALSHA {run-job.lua}" + QUEUE + "worker-{0..9}")
              .depth(4),
          CARTS.row("lua-cjson", SHOP).depth(4),
          STOCK
              .row(
                  "lua-functions",
                  "FCALL reserve 1 stock:{item} {1..9}",
                  "FCALL_RO available 1 stock:{item}")
              .depth(16));

  private ScriptRows() {}
}
