package dev.redoubt.protocol.session;

import dev.redoubt.protocol.resp.Args;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A web page can make a browser send a request, with commands in its body, to a port that only its
 * machine can reach. The request line or a header gives it away before the body is read.
 */
public final class WebRequests {
  private static final Logger LOG = LoggerFactory.getLogger(WebRequests.class);
  private static final AtomicBoolean reported = new AtomicBoolean();

  private WebRequests() {}

  /** Whether a request is a line of HTTP. If so, the connection must be dropped. */
  public static boolean detect(Args args) {
    boolean isHttp = args.get(0).is("POST") || args.get(0).is("HOST:");
    if (isHttp && !reported.getAndSet(true)) {
      LOG.warn("Dropped an HTTP request on the client port. A web page may be attacking it.");
    }
    return isHttp;
  }
}
