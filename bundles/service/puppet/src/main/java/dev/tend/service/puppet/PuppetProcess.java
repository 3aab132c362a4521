package dev.tend.service.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.kit.disk.FileTrees;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import dev.tend.kit.process.WorkerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A running {@code puppet tend}, which this bundle's Ruby code provides. It ends by itself when
 * Tend does. Use it from one thread at a time; an interrupt ends it, and all that it has started.
 */
public final class PuppetProcess implements AutoCloseable {
  private static final List<String> RUBY =
      List.of(
          "puppet/application/tend.rb",
          "tend/applier.rb",
          "tend/compiler.rb",
          "tend/context.rb",
          "tend/exports.rb",
          "tend/installation.rb",
          "tend/read_files.rb");
  private static final int LONGEST_ANSWER = 1 << 30;
  private static final int OUTPUT_KEPT = 2000;

  /** Puppet's own packages put it here, and the PATH of a service lacks this folder. */
  private static final String VENDORS_FOLDER = "/opt/puppetlabs/bin";

  private final WorkerProcess worker;
  private JsonObject installation = JsonObject.EMPTY;

  private PuppetProcess(WorkerProcess worker) {
    this.worker = worker;
  }

  /** The {@code puppet} command, if it is installed. */
  public static Optional<Path> findProgram() {
    String folders = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin");
    return Stream.of((folders + ":" + VENDORS_FOLDER).split(":"))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, "puppet"))
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst();
  }

  public static Path requireProgram() throws Failure {
    String message = "Puppet is not installed; install the package puppet-agent";
    return findProgram().orElseThrow(() -> new Failure(message).untouched());
  }

  /**
   * Starts it, and waits until it answers.
   *
   * @param settings Puppet's own flags, such as {@code --modulepath=DIR}
   * @param agent whether to read puppet.conf as the agent does, and take files from its server
   */
  public static PuppetProcess start(List<String> settings, boolean agent)
      throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(List.of(requireProgram().toString(), "tend", "--color=false"));
    words.addAll(settings);
    Path library = Files.createTempDirectory("tend-puppet-");
    try {
      unpack(library);
      Map<String, String> variables = new HashMap<>();
      String own = System.getenv("RUBYLIB");
      if (own != null) {
        variables.put("TEND_RUBYLIB", own);
      }
      variables.put("RUBYLIB", library + (own == null ? "" : ":" + own));
      variables.put("TEND_PUPPET_AGENT", Boolean.toString(agent));
      Command command =
          Command.of(words).withEnvironment(variables).withoutEnvironment(List.of("NOTIFY_SOCKET"));
      PuppetProcess puppet = new PuppetProcess(WorkerProcess.start(command));
      try {
        puppet.installation = puppet.request(JsonObject.of("op", "survey")).result();
        return puppet;
      } catch (Failure e) {
        puppet.close();
        throw e.untouched();
      }
    } finally {
      FileTrees.delete(library);
    }
  }

  private static void unpack(Path folder) throws IOException {
    for (String name : RUBY) {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      try (InputStream code = PuppetProcess.class.getResourceAsStream("/ruby/" + name)) {
        Files.copy(Objects.requireNonNull(code), file);
      }
    }
  }

  /** How this Puppet is set up, as {@code installation.rb} describes it. */
  public JsonObject installation() {
    return installation;
  }

  public boolean isAlive() {
    return worker.isAlive();
  }

  public PuppetReply request(JsonObject request) throws Failure, InterruptedException {
    return request(request, _ -> List.of());
  }

  /** The handler answers what Puppet asks meanwhile. After an exception, the process has ended. */
  public PuppetReply request(JsonObject request, Function<String, Object> handler)
      throws Failure, InterruptedException {
    try {
      JsonObject answer = exchange(request);
      while (answer.has("ask")) {
        answer = exchange(JsonObject.of("answer", handler.apply(answer.text("ask"))));
      }
      return new PuppetReply(answer);
    } catch (Failure e) {
      worker.kill();
      throw e;
    }
  }

  private JsonObject exchange(JsonObject request) throws Failure, InterruptedException {
    worker.send(JsonWriter.toText(request));
    // Until the Ruby code has taken over standard output, Puppet may print errors there.
    StringBuilder printed = new StringBuilder();
    while (true) {
      String line = worker.receive(LONGEST_ANSWER).orElseThrow(() -> endedEarly(printed));
      if (line.startsWith("{")) {
        return JsonObject.parse(line.getBytes(UTF_8));
      }
      printed.append(line).append('\n').delete(0, Math.max(0, printed.length() - OUTPUT_KEPT));
    }
  }

  private Failure endedEarly(CharSequence printed) {
    return new Failure(
        "Puppet ended early: " + (printed + worker.errorOutput()).strip().replace('\n', ' '));
  }

  @Override
  public void close() {
    worker.close();
  }
}
