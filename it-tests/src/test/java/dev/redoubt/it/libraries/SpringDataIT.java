package dev.redoubt.it.libraries;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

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
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.annotation.Id;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisHash;
import org.springframework.data.redis.core.RedisKeyExpiredEvent;
import org.springframework.data.redis.core.RedisKeyValueAdapter.EnableKeyspaceEvents;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.TimeToLive;
import org.springframework.data.redis.core.ZSetOperations.TypedTuple;
import org.springframework.data.redis.core.index.Indexed;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.repository.configuration.EnableRedisRepositories;
import org.springframework.data.repository.CrudRepository;

@ExtendWith(SharedNode.class)
class SpringDataIT {
  @AutoClose private static AnnotationConfigApplicationContext spring;

  private final StringRedisTemplate template = spring.getBean(StringRedisTemplate.class);
  private final Logins logins = spring.getBean(Logins.class);

  @RedisHash("logins")
  record Login(@Id String id, @Indexed String user, @TimeToLive Long seconds) {}

  interface Logins extends CrudRepository<Login, String> {
    List<Login> findByUser(String user);
  }

  /** Spring turns on the node's keyspace events by itself. */
  @EnableRedisRepositories(
      considerNestedRepositories = true,
      enableKeyspaceEvents = EnableKeyspaceEvents.ON_STARTUP,
      messageListenerContainerRef = "listeners")
  static class Application {
    @Bean
    LettuceConnectionFactory connections(Server node) {
      return new LettuceConnectionFactory(Server.HOST, node.port());
    }

    @Bean
    RedisMessageListenerContainer listeners(RedisConnectionFactory connections) {
      var listeners = new RedisMessageListenerContainer();
      listeners.setConnectionFactory(connections);
      listeners.setMaxSubscriptionRegistrationWaitingTime(Patience.TIMEOUT.toMillis());
      return listeners;
    }

    @Bean
    StringRedisTemplate redisTemplate(RedisConnectionFactory connections) {
      return new StringRedisTemplate(connections);
    }
  }

  @BeforeAll
  static void start(Server node) {
    spring = new AnnotationConfigApplicationContext();
    spring.getBeanFactory().registerSingleton("node", node);
    spring.register(Application.class);
    spring.refresh();
  }

  @Test
  void aTemplateWorksWithEachKindOfValue() {
    assertThat(template.opsForValue().setIfAbsent("lock", "ann", Duration.ofHours(1))).isTrue();
    assertThat(template.opsForValue().setIfAbsent("lock", "bob", Duration.ofHours(1))).isFalse();
    assertThat(template.getExpire("lock")).isBetween(1L, 3600L);

    template.opsForHash().putAll("cart", Map.of("tea", "2"));
    assertThat(template.opsForHash().increment("cart", "tea", 3)).isEqualTo(5);

    template.opsForList().leftPushAll("latest", "a", "b", "c");
    template.opsForList().trim("latest", 0, 1);
    assertThat(template.opsForList().range("latest", 0, -1)).containsExactly("c", "b");

    template.opsForSet().add("ann", "cho", "dev");
    template.opsForSet().add("bob", "dev", "eli");
    assertThat(template.opsForSet().intersect("ann", "bob")).containsExactly("dev");

    template.opsForZSet().add("board", "ann", 1.5);
    template.opsForZSet().add("board", "bob", 2.5);
    assertThat(template.opsForZSet().reverseRangeByScoreWithScores("board", 2, 3))
        .containsExactly(TypedTuple.of("bob", 2.5));
  }

  @Test
  void aTemplateSendsAScriptThatTheNodeDoesNotKnowYet() {
    var doubled = RedisScript.of("return 2 * redis.call('INCRBY', KEYS[1], ARGV[1])", Long.class);

    assertThat(template.execute(doubled, List.of("total"), "4")).isEqualTo(8);
    assertThat(template.execute(doubled, List.of("total"), "1")).isEqualTo(10);
  }

  @Test
  void aRepositoryKeepsItsIndexAndTimeToLive() {
    logins.saveAll(List.of(new Login("1", "ann", 3600L), new Login("2", "ann", 3600L)));
    logins.save(new Login("2", "bob", 3600L));

    assertThat(logins.findByUser("ann")).extracting(Login::id).containsExactly("1");
    assertThat(logins.findById("2").orElseThrow().seconds()).isBetween(1L, 3600L);

    logins.deleteById("2");
    assertThat(logins.findByUser("bob")).isEmpty();
    assertThat(logins.count()).isEqualTo(1);
  }

  @Test
  void anExpiredEntityIsAnnouncedAndLeavesNothingBehind(Server node) {
    List<Object> expired = new CopyOnWriteArrayList<>();
    spring.addApplicationListener(
        (ApplicationListener<?>)
            event -> {
              if (event instanceof RedisKeyExpiredEvent<?> expiry) {
                expired.add(expiry.getValue());
              }
            });
    var login = new Login("1", "ann", 3600L);

    logins.save(login);
    // Saving takes several requests, and the time must not run out between them.
    node.call("PEXPIRE", "logins:1", "1");

    eventually("the expiry is announced").until(() -> expired.contains(login));
    eventually("the indexes go").until(() -> node.call("DBSIZE").number() == 0);
  }
}
