package dev.redoubt.it.http;

import static dev.redoubt.it.support.Patience.NEVER_MILLIS;
import static dev.redoubt.it.support.Patience.eventually;
import static dev.redoubt.it.support.Web.signedInAs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Server;
import dev.redoubt.it.support.Web;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.protocol.resp.RespValue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sentinel with a password, which watches a group that is not there. */
class SentinelHttpIT {
  private static final String HOSTILE = "<img/src=x/onerror=alert(1)>\"}\\&group=#é";
  private static final String HOSTILE_LABEL = "<img/src=x/onerror=alert(1)>\\\"}\\\\&group=#é";
  private static final String ADMIN = signedInAs("default", "hunter2");

  @RegisterExtension static final Processes processes = new Processes();

  private static final Web web = Web.onFreePort();
  private static Server sentinel;

  @BeforeAll
  static void start() {
    sentinel =
        processes
            .sentinel(
                "http-port " + web.port(),
                "requirepass hunter2",
                "user scraper on >secret +info +sentinel|masters +sentinel|replicas"
                    + " +sentinel|sentinels",
                "user app on >secret +@all -@admin",
                "sentinel monitor absent 127.0.0.1 " + FreePorts.next() + " 1",
                "sentinel auth-pass absent hunter3")
            .signingInAs(new Credentials("", "hunter2"));
    web.awaitOpen();
  }

  @Test
  void itIsNotReadyWhileItKnowsNoPrimary() {
    eventually("it says why")
        .untilAsserted(
            () ->
                assertThat(web.get("/health/readiness", ADMIN).body())
                    .startsWith("DOWN: No primary is known for absent."));
  }

  @ParameterizedTest
  @CsvSource({
    "/metrics, 200",
    "/, 403",
    "/assets/main.js, 403",
    "/api/groups, 403",
    "/api/history?group=absent, 403"
  })
  void eachPageNeedsItsRightsAndShowsNoSecret(String path, int statusForScraper) {
    assertThat(web.get(path).status()).isEqualTo(401);
    assertThat(web.get(path, signedInAs("app", "secret")).status()).isEqualTo(403);
    assertThat(web.get(path, signedInAs("scraper", "secret")).status()).isEqualTo(statusForScraper);
    Web.Page page =
        eventually("it answers").until(() -> web.get(path, ADMIN), got -> got.status() == 200);
    assertThat(page.headers()).contains("Content-Security-Policy: default-src 'none';");
    assertThat(page.body()).doesNotContain("hunter");
  }

  @ParameterizedTest
  @CsvSource({"/assets/missing.js", "/assets/..%2FMETA-INF%2FMANIFEST.MF", "/assets/.."})
  void onlyTheDashboardsFilesAreServed(String path) {
    assertThat(web.get(path, ADMIN).status()).isEqualTo(404);
  }

  @Test
  void aNameCannotForgeALine() {
    RespValue reply =
        sentinel.call("SENTINEL", "MONITOR", "x\nforged", Server.HOST, "" + FreePorts.next(), "1");

    assertThat(reply.isError()).isTrue();
  }

  @Test
  void theDashboardFollowsAFailoverAndNamesStayText() {
    try (var browser = new Browser()) {
      Server first = processes.quickNode("--in-sync-timeout-milliseconds", NEVER_MILLIS);
      Server second = processes.quickNode("--replicaof", Server.HOST, "" + first.port());
      first.call("MSET", "a", "1", "b", "2", "c", "3");
      sentinel.call("SENTINEL", "MONITOR", HOSTILE, Server.HOST, "" + first.port(), "1");
      sentinel.call("SENTINEL", "SET", HOSTILE, "down-after-milliseconds", NEVER_MILLIS);

      browser.open("http://default:hunter2@127.0.0.1:" + web.port() + "/");
      browser.awaitText("#outlook", "The group has not been found");
      browser.click("nav a:last-child");
      browser.awaitText("h1", HOSTILE);
      browser.awaitText("#outlook", "A failover would succeed");
      browser.awaitText(".primary", first.endpoint().toString(), "keys\n3");
      browser.awaitText(".replicas", second.endpoint().toString(), "in sync");
      awaitMetric("redoubt_group_failover_possible", "1.0");

      first.kill();

      browser.awaitText(".primary", second.endpoint().toString());
      browser.awaitText(".replicas", first.endpoint().toString(), "down");
      browser.awaitText("#outlook", "A failover would fail");
      browser.awaitText("#failovers", "went down", first.endpoint() + " → " + second.endpoint());
      browser.awaitText("#events", "clients are sent to " + second.endpoint());
      eventually("both nodes are charted").until(() -> browser.all("#memory polyline").size() >= 2);
      assertThat(browser.all("main img, nav img")).isEmpty();
      // On a loaded machine, the sentinel may have been too slow for a poll.
      assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("status of 503"));
      awaitMetric("redoubt_group_failovers_total", "1.0");
      awaitMetric("redoubt_group_failover_possible", "0.0");

      sentinel.awaitOutput(" failed over from ");
      assertThat(sentinel.output())
          .containsSubsequence(
              "Leading a failover of " + HOSTILE + " from " + first.endpoint(),
              "Proposing " + second.endpoint() + " as the primary of " + HOSTILE,
              HOSTILE + " failed over from " + first.endpoint() + " to " + second.endpoint());
      second.awaitOutput("Now a primary");
      assertThat(second.output())
          .containsSubsequence(
              "A failover has begun", HOSTILE + ", the primary is this node", "Now a primary");

      browser.preferColourScheme("light");
      String light = browser.find("body").getCssValue("background-color");
      browser.preferColourScheme("dark");
      eventually("the page turns dark")
          .until(() -> !browser.find("body").getCssValue("background-color").equals(light));

      sentinel.signal("STOP");
      browser.awaitText("#notice", "Lost the sentinel.");
      sentinel.signal("CONT");
      browser.awaitText("#contact", "Live");
    } finally {
      sentinel.signal("CONT");
      sentinel.call("SENTINEL", "REMOVE", HOSTILE);
    }
  }

  private static void awaitMetric(String name, String value) {
    String sample = "%s{group=\"%s\"} %s".formatted(name, HOSTILE_LABEL, value);
    eventually("the metrics follow")
        .untilAsserted(
            () -> assertThat(web.get("/metrics", ADMIN).body().lines()).contains(sample));
  }
}
