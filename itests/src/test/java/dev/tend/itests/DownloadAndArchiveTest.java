package dev.tend.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The two kinds together, in their bundles. */
class DownloadAndArchiveTest {
  @AutoClose private final TestSite site = new TestSite();
  private HttpServer server;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            Files.copy(site.path("release"), exchange.getResponseBody());
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void anAdoptedTreeIsUpgradedCleanlyAndFilesThatOthersOnlyEditAreUnpacked() throws IOException {
    site.shell(
        "mkdir v1 v2; echo 1 | tee v1/old v1/conf > v1/run; cp -a v1 app; echo 2 | tee v2/conf v2/run > v2/unwanted");
    site.shell("tar -cf a.tar -C v1 .");
    String archive = "archive: [{name: $DIR/app/, source: a.tar}]\n";
    site.resources(archive);
    site.apply().succeeded();

    site.shell("rm app/run; tar -cf a.tar -C v2 .");
    site.resources(
        archive
            + """
            line: [{name: more, file: $DIR/app/conf, content: more}]
            file: [{name: $DIR/app/run, mode: 0750}, {name: $DIR/app/unwanted, state: absent}]
            """);
    site.apply().succeeded();
    assertThat(site.shell("ls app | xargs; cat app/conf app/run"))
        .isEqualTo("conf run\n2\nmore\n2");
    site.apply("--detailed-exitcodes").succeeded();
  }

  @Test
  void aReleaseIsFetchedUnpackedRepairedUpgradedAndTakenAway() throws IOException {
    site.write("v1/bin/run", "one");
    site.write("v1/conf", "shipped");
    site.shell("tar -czf release v1");
    declare("v1");
    TendResult plan = site.tend("plan", TestSite.GRAPH, "--out", "site.plan").finish().succeeded();
    assertThat(plan.out()).contains("create download[", "unknown archive[");
    assertThat(site.lines("site.plan").toString()).doesNotContain("t0ken");

    TendProcess tend =
        site.tend("run", TestSite.GRAPH).env("no_proxy", "*").start().awaitConverged();
    site.overwriteAndAwaitRepair("app/bin/run");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(site.path("release")))) {
      zip.putNextEntry(new ZipEntry("v2/run"));
      zip.write("two".getBytes(UTF_8));
    }
    declare("v2");
    site.awaitContent("app/run", "two");
    tend.stop().succeeded();
    assertThat(site.shell("ls app; cat app/conf")).isEqualTo("conf\nrun\nours");

    site.apply("--destroy").succeeded();
    assertThat(site.path("app")).doesNotExist();
    assertThat(site.path("app.pack")).doesNotExist();
  }

  @Test
  void theBundleCanSpeakTlsAndKeepsATokenInTheQueryOutOfASavedPlan() throws IOException {
    site.resources(
        "download: [{name: $DIR/a, url: 'https://localhost:%d/?private_token=t0ken', timeout: 1}]"
            .formatted(server.getAddress().getPort()));
    site.tend("plan", TestSite.GRAPH, "--out", "site.plan").finish().succeeded();
    assertThat(site.lines("site.plan").toString()).doesNotContain("t0ken");

    // The server speaks no TLS, so the handshake starts and then fails or stalls.
    assertThat(site.tend("apply", "site.plan").env("no_proxy", "*").finish().failed().all())
        .containsPattern("TLS failed|nothing came")
        .doesNotContain("t0ken");
  }

  private void declare(String version) throws IOException {
    site.write(
        TestSite.GRAPH,
        """
        graph: test
        on_remove: undo
        resources:
          archive: [{name: $DIR/app, source: app.pack, strip: 1}]
          download: [{name: $DIR/app.pack, url: "http://me:t0ken1@localhost:%d/%s", headers: {X-Token: t0ken}}]
          file: [{name: $DIR/app/conf, content: ours}]
        """
            .formatted(server.getAddress().getPort(), version));
  }
}
