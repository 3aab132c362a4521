package dev.tend.itests.faults;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.FaultyTcpProxy;
import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A Tend with files, removals, a refresh, a plugin and a collect, on a disk in namespaces of its
 * own. Each edition of its graph changes all of them.
 */
final class FaultTarget implements AutoCloseable {
  private static final int FILES = 40;
  private static final int LINES = 2000;
  private static final int UPLOADS = 30;

  final TestSite site = new TestSite();
  final EtcdServer etcd = new EtcdServer();
  final FaultyTcpProxy proxy = new FaultyTcpProxy(etcd.url());
  private Process namespaces;
  private TendProcess tend;
  private int edition;
  private int plugin;

  FaultTarget setUp() throws IOException {
    etcd.start();
    // It reads its input, and so ends with the tests at the latest.
    namespaces = new ProcessBuilder("unshare", "--map-root-user", "--mount", "cat").start();
    await().until(() -> namespaces.info().command().orElse("").endsWith("/cat"));
    shell(
        "mkdir disk; mount -t tmpfs -o size=1g,mode=755 none disk; mkdir disk/tree; mount --bind disk/tree disk/tree");
    site.write("clock", "+0\n");
    Files.createDirectory(site.path("tmp"));
    prepareUploadsAndMirror();
    edit();
    redeploy();
    start(false);
    return this;
  }

  /** Nothing could bring an upload back, and both branches have the same 300 names. */
  private void prepareUploadsAndMirror() throws IOException {
    site.write(
        "parts/uploads.yaml",
        "resources: {file: [{name: !text '$DIR/uploads/{{ item }}', each: %s, mode: 0640}]}"
            .formatted(numbers(UPLOADS)));
    shell(
        """
        mkdir -p uploads repository/files
        for n in $(seq 0 %d); do echo precious > uploads/$n; done
        cd repository; git init -q
        for branch in one two; do
          git checkout -q -b $branch
          for n in $(seq 300); do echo $branch > files/$n; done
          git add .; git -c user.name=test -c user.email=test@localhost commit -q -m $branch
        done
        git checkout -q one
        """
            .formatted(UPLOADS - 1));
  }

  private String enter() {
    return "nsenter --preserve-credentials --user --mount --target "
        + namespaces.pid()
        + " env -C $DIR";
  }

  /** Runs a script where the disk can be seen. */
  String shell(String script) throws IOException {
    site.write("script", script);
    return site.shell(enter() + " sh -e script");
  }

  private TendCommand launch(String... words) {
    return site.tend(words)
        .with("--prefix", "$DIR/disk/prefix")
        .env("TMPDIR", "$DIR/tmp")
        .after("exec " + enter() + " \"$@\"");
  }

  private TendCommand launchRun() {
    return launch(
        "run",
        TestSite.GRAPH,
        "--deploy-dir",
        "deploy",
        "--no-server",
        "--allow-plaintext",
        "--seeds",
        proxy.url().toString());
  }

  /** Its output goes to a FIFO that it holds open itself, and that is full from the start. */
  void restartWithAFullPipe() throws IOException {
    tend.stop().succeeded();
    tend =
        launchRun()
            .after(
                "rm -f pipe; mkfifo pipe; exec 1<>pipe 2>&1; dd if=/dev/zero of=pipe oflag=nonblock 2>/dev/null || true")
            .start();
  }

  /** With a false clock, the file {@code clock} sets it. */
  void start(boolean falseClock) throws IOException {
    TendCommand run = launchRun();
    if (falseClock) {
      run.with("--log-format", "json")
          .env("LD_PRELOAD", site.shell("ls /usr/lib/*/faketime/libfaketimeMT.so.1"))
          .env("FAKETIME_TIMESTAMP_FILE", "$DIR/clock")
          .env("FAKETIME_CACHE_DURATION", "1")
          .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
          .env("FAKETIME_FORCE_MONOTONIC_FIX", "0")
          .env("NO_FAKE_STAT", "1");
    }
    tend = run.start().awaitLog("loaded graph");
  }

  TendProcess tend() {
    return tend;
  }

  void restart(boolean falseClock) throws IOException {
    tend.stop().succeeded();
    start(falseClock);
  }

  /** Saves the next edition, which also replaces ten files by ten others. */
  void edit() throws IOException {
    edition++;
    site.write("content", content());
    saveGraph();
  }

  /** The same, but the template's writer stops at this share of it until Tend has noticed. */
  void editInPlacePausingAt(double share) throws IOException {
    edition++;
    int pause = (int) (share * content().length());
    try (Writer writer = Files.newBufferedWriter(site.path("content"))) {
      writer.append(content(), 0, pause).flush();
      saveGraph();
      await()
          .untilAsserted(() ->
              assertThat(launch("status").finish().out()).contains("content is being written"));
      requireNothingTorn();
      writer.append(content().substring(pause));
    }
  }

  private String content() {
    return ("edition " + edition + "\n").repeat(LINES);
  }

  private void saveGraph() throws IOException {
    site.write(
        TestSite.GRAPH,
        """
        graph: patient
        on_remove: undo
        include: [parts/*.yaml]
        resources:
          file:
          - {name: $DIR/uploads/, purge: true}
          - {name: $DIR/mirror/, source: repository/files, recurse: true}
          - {name: !text "$DIR/disk/tree/f{{ item }}", each: %s, content: !template content}
          - {name: !text "$DIR/disk/tree/only-%d-{{ item }}", each: %s, content: passing}
          - {name: $DIR/disk/tree/conf, content: "%2$d", notify: "exec[reload]"}
          - {name: "@@$DIR/disk/tree/collected", content: "%2$d"}
          exec: [{name: reload, cmd: [cp, $DIR/disk/tree/conf, $DIR/reloaded], refreshonly: true}]
          stamp: [{name: stamp, path: $DIR/stamp, on_remove: keep}]
        collect: [{kind: file}]
        """
            .formatted(numbers(FILES), edition, numbers(10)));
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  void redeploy() throws IOException {
    PluginJar.kind(String.valueOf(++plugin)).copyTo(site.path("deploy/stamp.jar"));
  }

  void overwriteAndAwaitRepair(int file) throws IOException {
    shell("echo spoiled > disk/tree/f" + file % FILES);
    await().untilAsserted(() -> shell("cmp content disk/tree/f" + file % FILES));
  }

  /** Whatever has happened, each file is one edition or another, whole. */
  void requireNothingTorn() throws IOException {
    assertThat(
            shell(
                "for file in disk/tree/f*; do uniq -c $file | awk '{ printf \"%s \", $1 }'; echo; done | sort -u"))
        .isEqualTo(String.valueOf(LINES));
  }

  /**
   * Waits until all is as the last edition says, with nothing else left and the refresh delivered.
   */
  void awaitRecovery() throws IOException {
    await()
        .untilAsserted(() ->
            assertThat(
                    shell(
                        """
                        for file in disk/tree/f*; do cmp -s content $file || echo $file; done
                        cat disk/tree/conf disk/tree/collected reloaded stamp 2>&1 || true; echo
                        ls -A disk/tree | sed 's/[0-9]*$//' | uniq -c | xargs
                        """))
                .as(tend.log())
                .isEqualTo(
                    "%d%<d%<d%d\n1 collected 1 conf %d f 10 only-%1$d-"
                        .formatted(edition, plugin, FILES)));
    await().untilAsserted(() -> launch("wait").finish().succeeded());
    assertThat(shell("diff -r repository/files mirror; cat uploads/* | uniq -c | xargs"))
        .isEqualTo(UPLOADS + " precious");
    assertThat(tend.log().lines()).noneMatch(line -> line.matches(".*/mirror/].*remove.*"));
    assertThat(ProcessHandle.of(tend.pid()).orElseThrow().children()).isEmpty();
    assertThat(site.shell("ls tmp").lines())
        .singleElement()
        .asString()
        .contains("-" + tend.pid() + "-");
    assertThat(tend.log()).doesNotContain("\tat ", "Exception");
  }

  @Override
  public void close() throws IOException {
    try (etcd;
        proxy;
        site) {
      if (namespaces != null) {
        namespaces.destroy();
      }
    }
  }
}
