package dev.tend.gapi.puppet;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.Untranslatable;
import dev.tend.kit.disk.FileTrees;
import dev.tend.kit.json.JsonObject;
import dev.tend.service.puppet.PuppetProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Gets a catalog and files from the Puppet server. */
final class PuppetAgent {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final int LARGEST_FETCHED = 8 << 20;

  /**
   * Only a run of the agent sends facts and syncs plugins. It applies nothing, since no resource
   * has this tag. Noop would not do, since the agent then saves no catalog.
   */
  private static final List<String> FLAGS =
      List.of(
          "agent",
          "--onetime",
          "--no-daemonize",
          "--no-splay",
          "--no-report",
          "--no-noop",
          "--no-usecacheonfailure",
          "--no-use_cached_catalog",
          "--tags=tend_applies_this_catalog",
          "--catalog_cache_terminus=json",
          "--prerun_command=",
          "--postrun_command=",
          "--logdest=console",
          "--color=false");

  private PuppetAgent() {}

  static JsonObject fetchCatalog(List<String> settings, Machine machine)
      throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("tend-puppet-");
    try {
      List<String> words = new ArrayList<>(List.of(PuppetProcess.requireProgram().toString()));
      words.addAll(FLAGS);
      words.add("--client_datadir=" + scratch);
      words.addAll(settings);
      // A disabled agent would fetch nothing. Tend pauses instead, and still shows what differs.
      words.add("--agent_disabled_lockfile=" + scratch.resolve("never"));
      Exit exit = machine.processes().run(Command.of(words).withTimeout(TIMEOUT));
      File[] saved = scratch.resolve("catalog").toFile().listFiles();
      if (!exit.succeeded() || saved == null || saved.length != 1) {
        String within = exit.timedOut() ? " within 10 minutes" : "";
        throw new Failure("puppet agent got no catalog" + within + ": " + reasonIn(exit));
      }
      return JsonObject.parse(Files.readAllBytes(saved[0].toPath()));
    } finally {
      FileTrees.delete(scratch);
    }
  }

  private static String reasonIn(Exit exit) {
    List<String> errors =
        exit.tail().lines().dropWhile(line -> !line.startsWith("Error: ")).toList();
    return errors.isEmpty() ? exit.tail().replace('\n', ' ') : String.join(" ", errors);
  }

  /** Single files are fetched into the graph, so that repairing them needs no server. */
  static ModuleFiles serverFiles(PuppetProcess puppet, String environment) {
    return url -> {
      JsonObject request =
          JsonObject.of(
              "op", "fetch", "url", url, "environment", environment, "limit", LARGEST_FETCHED);
      JsonObject found;
      try {
        found = puppet.request(request).result();
      } catch (Failure e) {
        throw new Untranslatable("its source could not be fetched: " + e.message());
      }
      String type = found.text("type");
      if (type.equals("missing")) {
        return Optional.empty();
      } else if (!type.equals("file")) {
        throw new Untranslatable("its source is a " + type + " on the Puppet server");
      }
      byte[] content = Base64.getDecoder().decode(found.text("content"));
      return Optional.of(new ModuleFiles.Fetched(Bytes.copyOf(content)));
    };
  }
}
