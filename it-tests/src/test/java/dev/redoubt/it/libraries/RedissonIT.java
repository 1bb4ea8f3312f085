package dev.redoubt.it.libraries;

import static dev.redoubt.it.support.Patience.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.it.support.Patience;
import dev.redoubt.it.support.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RMapCacheNative;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryExpiredListener;
import org.redisson.config.Config;

/** Redisson builds its objects from Lua scripts, which pack values with {@code struct}. */
@ExtendWith(SharedNode.class)
class RedissonIT {
  private static final long OTHER_THREAD = -1;

  @AutoClose("shutdown")
  private static RedissonClient redisson;

  @BeforeAll
  static void connect(Server node) {
    int patience = Math.toIntExact(Patience.TIMEOUT.toMillis());
    var config =
        new Config().setThreads(2).setNettyThreads(2).setMinCleanUpDelay(1).setMaxCleanUpDelay(1);
    config
        .useSingleServer()
        .setAddress("redis://" + node.endpoint())
        .setConnectionMinimumIdleSize(1)
        .setConnectTimeout(patience)
        .setSubscriptionTimeout(patience)
        .setTimeout(patience);
    redisson = Redisson.create(config);
  }

  @Test
  void aLockAdmitsOneThreadAtATime() throws Exception {
    RLock lock = redisson.getLock("lock");
    RAtomicLong counter = redisson.getAtomicLong("counter");

    Crowd.of(
        4,
        () -> {
          for (int i = 0; i < 25; i++) {
            lock.lock();
            try {
              counter.set(counter.get() + 1);
            } finally {
              lock.unlock();
            }
          }
          return null;
        });

    assertThat(counter.get()).isEqualTo(100);
    assertThat(lock.isLocked()).isFalse();
  }

  @Test
  void aLockIsReentrantAndOnlyItsHolderReleasesIt() {
    RLock lock = redisson.getLock("lock");
    assertThat(List.of(lock.tryLock(), lock.tryLock())).containsOnly(true);

    assertThat(lock.getHoldCount()).isEqualTo(2);
    assertThat(lock.tryLockAsync(OTHER_THREAD).toCompletableFuture().join()).isFalse();
    assertThatThrownBy(() -> lock.unlockAsync(OTHER_THREAD).get())
        .hasCauseInstanceOf(IllegalMonitorStateException.class);
    assertThat(lock.forceUnlock()).isTrue();
  }

  @Test
  void anAbandonedLockPassesOnWhenItsLeaseEnds() throws InterruptedException {
    // An object keeps the last lease that it was given for its next locking, so each has its own.
    redisson
        .getLock("lock")
        .lockAsync(100, MILLISECONDS, OTHER_THREAD)
        .toCompletableFuture()
        .join();
    RLock lock = redisson.getLock("lock");

    assertThat(lock.tryLock(Patience.TIMEOUT.toSeconds(), SECONDS)).isTrue();
    assertThat(lock.remainTimeToLive()).isGreaterThan(100);
    lock.unlock();
  }

  @Test
  void aMapCacheExpiresEntriesOneByOne() {
    RMapCache<String, String> cache = redisson.getMapCache("cache");
    List<String> expired = new CopyOnWriteArrayList<>();
    EntryExpiredListener<String, String> listener =
        event -> expired.add(event.getKey() + "=" + event.getValue());
    cache.addListener(listener);

    cache.put("lasting", "oak", 1, HOURS, 1, HOURS);
    cache.put("brief", "poppy", 50, MILLISECONDS);

    eventually("the entry expires").until(() -> expired.contains("brief=poppy"));
    assertThat(cache.readAllMap()).isEqualTo(Map.of("lasting", "oak"));
    assertThat(cache.remainTimeToLive("lasting")).isBetween(1L, HOURS.toMillis(1));
    cache.destroy();
  }

  @Test
  void aNativeMapCacheUsesTheDeadlinesOfHashFields() {
    RMapCacheNative<String, String> cache = redisson.getMapCacheNative("native");

    cache.put("lasting", "oak", Duration.ofHours(1));
    cache.put("brief", "poppy", Duration.ofMillis(50));

    eventually("the entry expires").until(() -> cache.size() == 1);
    assertThat(cache.readAllMap()).isEqualTo(Map.of("lasting", "oak"));
  }

  @Test
  void aRateLimiterGivesOutNoMoreThanItsRate() throws Exception {
    RRateLimiter limiter = redisson.getRateLimiter("hourly");
    limiter.trySetRate(RateType.OVERALL, 3, Duration.ofHours(1));

    assertThat(Crowd.of(8, limiter::tryAcquire)).filteredOn(granted -> granted).hasSize(3);
    assertThat(limiter.availablePermits()).isZero();
  }

  @Test
  void aRateLimiterGetsItsPermitsBack() {
    RRateLimiter limiter = redisson.getRateLimiter("quick");
    limiter.trySetRate(RateType.OVERALL, 3, Duration.ofMillis(100));

    assertThat(limiter.tryAcquire(3)).isTrue();
    assertThat(limiter.tryAcquire(3, Patience.TIMEOUT)).isTrue();
  }
}
