package dev.tend.itests.felix;

import static dev.tend.itests.harness.Waiting.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.control.spi.ShellInterpreter;
import dev.tend.control.view.RunOverview;
import dev.tend.engine.Input;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.InnerEngine;
import dev.tend.engine.inner.InnerRun;
import dev.tend.host.Deployer;
import dev.tend.host.Features;
import dev.tend.itests.harness.Site;
import dev.tend.itests.plugins.PluginJar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A run in Pax Exam, which follows the folder {@code deploy} of its own site. */
final class Hosted implements AutoCloseable {
  final Site site = new Site();
  final Diary diary = new Diary();
  private Exam exam;
  private Subscription deployment;
  private InnerRun run;
  private FutureTask<Status> execution;

  /** Starts to run the graph in that file, and waits until it has converged. */
  void run(String graph) throws Exception {
    start(graph);
    var _ = run.control().awaitConverged();
  }

  void start(String graph) throws Exception {
    exam = new Exam();
    Path prefix = site.path("prefix");
    Input input =
        new Input(Optional.empty(), List.of(site.path(graph).toString()), Optional.empty());
    run =
        exam.service(InnerEngine.class)
            .prepare(input, Settings.of(prefix, Settings.Mode.FOLLOW), diary);
    Path folder = Files.createDirectories(site.path("deploy"));
    deployment =
        exam.service(Deployer.class).open(Optional.of(folder), prefix, Deployer.Use.FOLLOW, diary);
    execution = new FutureTask<>(run::execute);
    Thread.ofPlatform().daemon().start(execution);
  }

  Exam exam() {
    return exam;
  }

  /** Starts Gogo, as the first client of a run does. */
  ShellInterpreter shell() throws Failure {
    exam.offer(InnerControl.class, run.control());
    exam.offer(
        RunOverview.Source.class,
        () -> new RunOverview(run.control().status(), List.of(), Optional.empty(), 0));
    exam.service(Features.class).start("shell");
    return exam.service(ShellInterpreter.class);
  }

  /** Runs a line in Gogo, asserts its status, and gives its output. */
  String command(ShellInterpreter gogo, String line, int status) throws InterruptedException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (ShellInterpreter.Session session = gogo.open(site.path(""), output, output)) {
      assertThat(session.run(line)).as("%s: %s", line, output).isEqualTo(status);
    }
    return output.toString(UTF_8);
  }

  void deploy(String file, PluginJar jar) throws IOException {
    jar.copyTo(site.path("deploy/" + file));
  }

  void delete(String file) throws IOException {
    Files.delete(site.path("deploy/" + file));
  }

  Status status() throws Exception {
    return run.control().status();
  }

  Status.Entry resource(String id) throws Exception {
    return status().resources().stream()
        .filter(entry -> entry.outcome().id().toString().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + id + " after:\n" + diary));
  }

  Status.Plugin plugin(String file) throws Exception {
    return status().plugins().stream()
        .filter(plugin -> plugin.file().equals(file))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + file + " after:\n" + diary));
  }

  void awaitState(String id, Status.State state) {
    await()
        .untilAsserted(
            () -> assertThat(resource(id).state()).as("%s after:%n%s", id, diary).isEqualTo(state));
  }

  void awaitRefusal(String file, String cause) {
    await().untilAsserted(() -> assertThat(plugin(file).error().orElse("")).contains(cause));
  }

  void awaitLog(String text) {
    await().untilAsserted(() -> assertThat(diary.toString()).contains(text));
  }

  void awaitBundles(int count) {
    await().untilAsserted(() -> assertThat(exam.deployed()).hasSize(count));
  }

  @Override
  public void close() throws IOException, InterruptedException, ExecutionException {
    try (site;
        Exam _ = exam;
        Subscription _ = deployment) {
      if (execution != null) {
        run.abandon();
        execution.get();
      }
    }
  }
}
