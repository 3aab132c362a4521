package dev.tend.itests.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * The temporary folder in which the Tends of all tests keep the credentials that Tend makes for its
 * user. They would otherwise lie with the state of whoever runs the tests.
 */
public final class TemporaryUserCredentials {
  public static final String VARIABLE = "TEND_USER_CREDENTIALS";
  static final Path FOLDER = makeFolder();

  private TemporaryUserCredentials() {}

  /** The flags with which etcdctl reaches a server that a Tend has started with them. */
  public static String etcdctlFlags() {
    return "--cacert=%s/ca.pem --cert=%<s/cert.pem --key=%<s/key.pem"
        .formatted(FOLDER.resolve("hosts/localhost"));
  }

  private static Path makeFolder() {
    TestSite site = new TestSite();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(site)));
    return site.path("credentials");
  }

  private static void delete(TestSite site) {
    try {
      site.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
