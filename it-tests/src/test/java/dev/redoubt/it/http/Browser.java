package dev.redoubt.it.http;

import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import com.sun.security.auth.module.UnixSystem;
import dev.redoubt.it.support.FreePorts;
import dev.redoubt.it.support.Patience;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, from the path. A test that finds none there is skipped. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser() {
    var options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1280,1000");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox"); // It refuses to run as root otherwise.
    }
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .usingPort(FreePorts.next()) // It would choose among those that are kept for others.
            .withTimeout(Patience.TIMEOUT);
    driver = new ChromeDriver(service.build(), options);
  }

  void open(String url) {
    driver.get(url);
  }

  List<WebElement> all(String selector) {
    return driver.findElements(By.cssSelector(selector));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The page may replace the element at any moment. */
  void click(String selector) {
    eventually(selector + " is clicked")
        .until(
            () -> {
              find(selector).click();
              return true;
            });
  }

  void awaitText(String selector, String... parts) {
    eventually(selector + " changes")
        .untilAsserted(() -> assertThat(find(selector).getText()).contains(parts));
  }

  void preferColourScheme(String scheme) {
    var feature = Map.of("name", "prefers-color-scheme", "value", scheme);
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
  }

  /** What the console has shown since the last call: errors of scripts, loads and the policy. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File onPath(String program) {
    return Splitter.on(File.pathSeparatorChar)
        .splitToStream(System.getenv("PATH"))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(() -> abort("needs " + program));
  }
}
