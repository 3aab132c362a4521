package dev.tend.service.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.machine.SecretVariables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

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
  private static final int LAST_WORDS = 2000;
  private static final long SECONDS_TO_END = 2;

  /** Answers what Puppet asks in the middle of a request. */
  public interface QuestionHandler {
    Object answer(String question) throws Failure;
  }

  private final Process process;

  /** An empty one marks the end of the output. */
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  private final StringBuilder errors = new StringBuilder();
  private final Thread errorReader;
  private PuppetJson installation = PuppetJson.EMPTY;

  private PuppetProcess(Process process) {
    this.process = process;
    Thread.ofPlatform().daemon().name("tend-puppet-out").start(this::readAnswers);
    errorReader = Thread.ofPlatform().daemon().name("tend-puppet-err").start(this::readErrors);
  }

  /**
   * Starts it, and waits until it answers.
   *
   * @param settings Puppet's own flags, such as {@code --modulepath=DIR}
   * @param agent whether to read puppet.conf as the agent does, and take files from its server
   */
  public static PuppetProcess start(List<String> settings, boolean agent)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(PuppetProgram.require().toString(), "tend"));
    command.add("--color=false");
    command.addAll(settings);
    try (PuppetTempFolder library = PuppetTempFolder.make()) {
      unpack(library.path());
      ProcessBuilder builder = SecretVariables.removeFrom(new ProcessBuilder(command));
      Map<String, String> variables = builder.environment();
      String own = variables.get("RUBYLIB");
      if (own != null) {
        variables.put("TEND_RUBYLIB", own);
      }
      variables.put("RUBYLIB", library.path() + (own == null ? "" : ":" + own));
      variables.put("TEND_PUPPET_AGENT", Boolean.toString(agent));
      variables.remove("NOTIFY_SOCKET");
      PuppetProcess puppet = new PuppetProcess(builder.start());
      try {
        puppet.installation = puppet.request(PuppetJson.of("op", "survey")).result();
        return puppet;
      } catch (Failure e) {
        puppet.close();
        throw e.untouched();
      }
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
  public PuppetJson installation() {
    return installation;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public PuppetReply request(PuppetJson request) throws Failure, InterruptedException {
    return request(request, _ -> List.of());
  }

  /** After an exception, the process has ended. */
  public PuppetReply request(PuppetJson request, QuestionHandler handler)
      throws Failure, InterruptedException {
    try {
      PuppetJson said = exchange(request);
      while (said.has("ask")) {
        said = exchange(PuppetJson.of("answer", handler.answer(said.text("ask"))));
      }
      return new PuppetReply(said);
    } catch (Failure | InterruptedException e) {
      kill();
      throw e;
    }
  }

  private PuppetJson exchange(PuppetJson request) throws Failure, InterruptedException {
    try {
      process.getOutputStream().write((request.write() + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException _) {
      // It has ended, which the reader finds too.
    }
    for (String line = lines.take(); !line.isEmpty(); line = lines.take()) {
      if (line.startsWith("{")) {
        return PuppetJson.parse(line.getBytes(UTF_8));
      }
      note(line);
    }
    lines.add("");
    var _ = errorReader.join(Duration.ofSeconds(1));
    synchronized (errors) {
      throw new Failure("Puppet ended early: " + errors.toString().strip().replace('\n', ' '));
    }
  }

  private void readAnswers() {
    try (BufferedReader out = process.inputReader(UTF_8)) {
      for (String line = out.readLine(); line != null; line = out.readLine()) {
        if (!line.isEmpty()) {
          lines.add(line);
        }
      }
    } catch (IOException _) {
      // It was ended.
    } finally {
      lines.add("");
    }
  }

  private void readErrors() {
    try (BufferedReader err = process.errorReader(UTF_8)) {
      for (String line = err.readLine(); line != null; line = err.readLine()) {
        note(line);
      }
    } catch (IOException _) {
      // It was ended.
    }
  }

  private void note(String line) {
    synchronized (errors) {
      errors.append(line).append('\n').delete(0, Math.max(0, errors.length() - LAST_WORDS));
    }
  }

  private void kill() {
    List<ProcessHandle> commands = process.descendants().toList();
    process.destroyForcibly();
    commands.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public void close() {
    try {
      process.getOutputStream().close();
      if (process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS)) {
        return;
      }
    } catch (IOException _) {
      // It has ended already.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    kill();
  }
}
