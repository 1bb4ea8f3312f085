package dev.redoubt.benchmark.workload;

import static dev.redoubt.benchmark.workload.Notation.ANY_CURSOR;
import static dev.redoubt.benchmark.workload.Workload.Trait.MISSES;

import java.util.List;

/** Hashes, lists, sets and sorted sets: many small ones, one large one, and algebra on a few. */
final class CollectionRows {
  private static final String SCORE = "{100000..999999}";
  private static final DataSet MANY = DataSet.over("key", 20_000).and("item", 10);
  private static final DataSet ONE = DataSet.over("item", 500_000);

  private static final DataSet SMALL_HASHES =
      MANY.fill("HSET h:{key} f{item} {16B}", "HSET h:{key} visits 1");
  private static final DataSet LARGE_HASH = ONE.fill("HSET h f{item} {16B}");
  private static final DataSet EXPIRING_FIELDS =
      MANY.fill("HSET h:{key} f{item} {16B}; HEXPIRE h:{key} 3600 FIELDS 1 f{item}");
  private static final DataSet DOCUMENTS =
      DataSet.over("key", 5_000)
          .and("item", 10)
          .fill("HSET h:{key} f{item} {1KB}", "RPUSH l item-{key}");
  private static final DataSet SMALL_LISTS = MANY.fill("RPUSH l:{key} item-{item}");
  private static final DataSet LARGE_LIST = ONE.fill("RPUSH l item-{item}");
  private static final DataSet UNEVEN_LIST =
      DataSet.over("item", 333_334).fill("RPUSH l item-{item} {3B} {24B}");
  private static final DataSet SMALL_SETS =
      MANY.fill("SADD s:{key} m{item}", "SADD ids:{key} 1{item}");
  private static final DataSet LARGE_SET = ONE.fill("SADD s m{item}");
  private static final DataSet SMALL_BOARDS = MANY.fill("ZADD z:{key} " + SCORE + " m{item}");
  private static final DataSet LARGE_BOARD = ONE.fill("ZADD z " + SCORE + " m{item}");
  private static final DataSet WORDS = ONE.fill("ZADD words 0 w{item}");
  private static final DataSet SCHEDULE = ONE.fill("ZADD due 1{next} job:{item}");

  /** Each pair has about half of its members in common. */
  private static final DataSet PAIRS =
      DataSet.over("item", 5_000)
          .fill(
              "SADD s:a both{item} a{item}; SADD s:b both{item} b{item}",
              "ZADD z:a %s both{item} %s a{item}".formatted(SCORE, SCORE),
              "ZADD z:b %s both{item} %s b{item}".formatted(SCORE, SCORE),
              "RPUSH ids {item}; RPUSH numbers " + SCORE,
              "SET weight:{item} " + SCORE + "; SET name:{item} {16B}");

  private static final DataSet MEDIUM_SETS =
      DataSet.over("item", 100)
          .fill("SADD s:a both{item} a{item}; SADD s:b both{item} b{item}; SADD s:both both{item}");

  static final List<Workload> ALL =
      List.of(
          SMALL_HASHES.row(
              "hash-small-get-set", "HGET h:{key} f{item}", "HSET h:{key} f{item} {16B}"),
          SMALL_HASHES.row("hash-small-incrby", "HINCRBY h:{key} visits 1"),
          SMALL_HASHES.row("hash-small-getall", "HGETALL h:{key}"),
          SMALL_HASHES.row("hash-small-getall-resp3", "HGETALL h:{key}").greeting("HELLO 3"),
          LARGE_HASH.row("hash-large-get-set", "HGET h f{item}", "HSET h f{item} {16B}"),
          LARGE_HASH.row("hash-large-skewed", "HGET h f{~item}", "HSET h f{~item} {16B}"),
          LARGE_HASH.row("hash-large-add-del", "HSET h n{next} {16B}; HDEL h n{=next}"),
          LARGE_HASH.row("hash-large-mget-10", "HMGET h" + " f{item}".repeat(10)).depth(16),
          LARGE_HASH.row("hash-large-scan-100", "HSCAN h " + ANY_CURSOR + " COUNT 100").depth(4),
          EXPIRING_FIELDS.row(
              "hash-field-expiry",
              "HEXPIRE h:{key} 3600 FIELDS 1 f{item}",
              "HTTL h:{key} FIELDS 1 f{item}"),
          DOCUMENTS
              .row("hash-get-set-1kb", "HGET h:{key} f{item}", "HSET h:{key} f{item} {1KB}")
              .depth(16),
          DOCUMENTS.row("list-push-pop-1kb", "LPUSH l {1KB}; RPOP l").depth(16),
          DataSet.EMPTY.row("list-push-pop-100kb", "LPUSH l {100KB}; RPOP l").heavy(),
          SMALL_LISTS.row("list-small-push-trim", "LPUSH l:{key} item-{item}; LTRIM l:{=key} 0 9"),
          SMALL_LISTS.row("list-small-range", "LRANGE l:{key} 0 -1"),
          LARGE_LIST.row("list-large-push-pop", "LPUSH l item-{item}; RPOP l"),
          LARGE_LIST.row("list-large-move", "LMOVE l l RIGHT LEFT"),
          LARGE_LIST.row("list-large-range-100", "LRANGE l 500 599").depth(8),
          LARGE_LIST.row(
              "list-large-index-set-near-head",
              "LINDEX l {100..999}",
              "LSET l {100..999} item-{item}"),
          LARGE_LIST.row("list-large-index", "LINDEX l {100000..499999}").depth(16).with(MISSES),
          LARGE_LIST.row("list-large-search", "LREM l 1 absent").heavy(),
          UNEVEN_LIST.row("list-uneven-index", "LINDEX l {100000..499999}").depth(16).with(MISSES),
          SMALL_SETS.row(
              "set-small-add-rem",
              "SADD s:{key} new; SISMEMBER s:{=key} m{item}; SREM s:{=key} new"),
          SMALL_SETS.row("set-small-integers", "SADD ids:{key} 1{item}", "SMEMBERS ids:{key}"),
          SMALL_SETS.row("set-small-inter", "SINTER s:{key} s:{key}").depth(16),
          LARGE_SET.row("set-large-readd-ismember", "SADD s m{item}", "SISMEMBER s m{item}"),
          LARGE_SET.row("set-large-add-pop", "SADD s n{next}; SPOP s; SRANDMEMBER s"),
          LARGE_SET.row("set-large-scan-100", "SSCAN s " + ANY_CURSOR + " COUNT 100").depth(4),
          SMALL_BOARDS.row(
              "zset-small-add-score",
              "ZADD z:{key} " + SCORE + " m{item}",
              "ZSCORE z:{key} m{item}"),
          SMALL_BOARDS
              .row("zset-small-range-resp3", "ZRANGE z:{key} 0 -1 WITHSCORES")
              .greeting("HELLO 3"),
          LARGE_BOARD.row("zset-large-add", "ZADD z " + SCORE + " m{item}"),
          LARGE_BOARD.row("zset-large-rank-score", "ZREVRANK z m{item}", "ZSCORE z m{item}"),
          LARGE_BOARD.row("zset-large-top-100", "ZREVRANGE z 0 99 WITHSCORES").depth(8),
          LARGE_BOARD
              .row(
                  "zset-large-by-score",
                  "ZRANGEBYSCORE z {100000..899999} +inf LIMIT 0 10",
                  "ZCOUNT z " + SCORE + " +inf")
              .depth(16),
          LARGE_BOARD.row("zset-large-scan-100", "ZSCAN z " + ANY_CURSOR + " COUNT 100").depth(4),
          LARGE_BOARD.row("zset-large-memory-usage", "MEMORY USAGE z"),
          WORDS.row("zset-large-by-lex", "ZRANGEBYLEX words [w{item} + LIMIT 0 10").depth(16),
          SCHEDULE.row("zset-large-add-pop", "ZADD due 1{next} job:{=next}; ZPOPMIN due"),
          MEDIUM_SETS.row("sunion-200", "SUNION s:a s:b").depth(8),
          MEDIUM_SETS.row("set-packed-pop-80", "COPY s:both out REPLACE; SPOP out 80").depth(8),
          PAIRS.row("sinter-10k", "SINTER s:a s:b", "SINTERCARD 2 s:a s:b").heavy(),
          PAIRS.row("sunion-sdiff-10k", "SUNIONSTORE out s:a s:b", "SDIFF s:a s:b").heavy(),
          PAIRS.row("smembers-10k", "SMEMBERS s:a").heavy(),
          PAIRS.row("zunionstore-10k", "ZUNIONSTORE out 2 z:a z:b WEIGHTS 1 2").heavy(),
          PAIRS.row("zinter-zdiff-10k", "ZINTERSTORE out 2 z:a z:b", "ZDIFF 2 z:a z:b").heavy(),
          PAIRS.row("sort-5k", "SORT numbers").heavy(),
          PAIRS.row("sort-by-get-5k", "SORT ids BY weight:* GET name:* LIMIT 0 100").heavy());

  private CollectionRows() {}
}
