package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Sharing;
import dev.tend.gapi.puppet.graph.GraphAssembler;
import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.CatalogTranslator;
import dev.tend.gapi.puppet.translate.ItemHandling;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
import dev.tend.gapi.puppet.translate.TranslationContext;
import dev.tend.kit.json.JsonObject;
import dev.tend.service.puppet.PuppetProcess;
import dev.tend.service.puppet.PuppetReply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads the graph of a manifest, afresh for each request. A load starts Puppet at most once, and
 * only if needed.
 */
final class CatalogLoader implements GraphSource {
  private static final String GRAPH = "puppet";
  private static final int LARGEST_CATALOG = 256 << 20;
  private static final int MOST_ATTEMPTS = 3;
  private static final int DEFAULT_RUN_INTERVAL = 1800;

  /** A checkout or an editor touches several files, and a compile costs seconds. */
  private static final Duration DEBOUNCE = Duration.ofMillis(150);

  private final PuppetArguments arguments;
  private final GapiContext context;
  private final Place place;
  private final boolean isAgent;
  private final RecompileTriggers triggers;
  private final AgentDisabledLock disabledLock;
  private final ExportedResources exports;
  private final LoadMessages messages;
  private boolean first = true;

  /** In seconds. It has Puppet's default until a load has read Puppet's settings. */
  private int runInterval = DEFAULT_RUN_INTERVAL;

  /** The process of the current load. */
  private @Nullable PuppetProcess puppet;

  CatalogLoader(PuppetArguments arguments, GapiContext context) {
    this.arguments = arguments;
    this.context = context;
    place = arguments.origin().place();
    isAgent = arguments.origin() instanceof CatalogOrigin.Agent;
    triggers = new RecompileTriggers(context);
    disabledLock = new AgentDisabledLock(context);
    exports = new ExportedResources(context);
    messages = new LoadMessages(context.log());
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    if (!first) {
      Thread.sleep(DEBOUNCE);
    }
    first = false;
    for (int attempt = 1; ; attempt++) {
      try {
        Graph graph = load();
        triggers.dropUnused();
        return graph;
      } catch (RecompileTriggers.ChangedInput changed) {
        if (attempt == MOST_ATTEMPTS) {
          throw new InvalidGraphException(place, String.valueOf(changed.getMessage()));
        }
      } catch (IOException e) {
        throw new InvalidGraphException(
            place, e instanceof Failure failure ? failure.message() : e.toString());
      } finally {
        if (puppet != null) {
          puppet.close();
          puppet = null;
        }
        messages.endLoad();
        triggers.endLoad(Duration.ofSeconds(runInterval));
      }
    }
  }

  private Graph load() throws IOException, InvalidGraphException, InterruptedException {
    if (arguments.conf().isPresent()) {
      requireInput(arguments.conf().get());
    }
    PuppetCatalog catalog = new PuppetCatalog(obtainCatalog(), place);
    Failure failure = exports.failure().orElse(null);
    if (failure == null) {
      return translate(catalog);
    }
    // Without the collected resources, a purge or a concat would destroy what is there.
    Problem problem = new Problem(place, "it collects exported resources: " + failure.message());
    List<Sharing.Gap> gaps = List.of(new Sharing.Gap(Optional.empty(), problem));
    Sharing sharing = new Sharing(List.of(), List.of(), Optional.empty(), gaps);
    return new Graph(GRAPH, Optional.empty(), List.of(), List.of(), sharing);
  }

  private JsonObject obtainCatalog()
      throws IOException, InvalidGraphException, InterruptedException {
    return switch (arguments.origin()) {
      case CatalogOrigin.Manifest(Path path) -> {
        requireInput(path);
        yield compile(JsonObject.of("manifest", path.toAbsolutePath()));
      }
      case CatalogOrigin.Code(String code) -> compile(JsonObject.of("code", code));
      case CatalogOrigin.Saved(Path path) -> {
        requireInput(path);
        if (arguments.conf().isPresent()) {
          var _ = puppet();
        }
        yield readSaved(path);
      }
      case CatalogOrigin.Agent _ ->
          PuppetAgent.fetchCatalog(arguments.settings(), context.machine());
    };
  }

  /** Puppet would take a missing manifest for an empty one, and pass over a missing puppet.conf. */
  private void requireInput(Path path) throws IOException, InvalidGraphException {
    if (Files.isDirectory(path)) {
      triggers.watchTree(path);
    } else {
      triggers.watchFile(path);
    }
    if (!Files.isReadable(path)) {
      String why = Files.exists(path) ? "permission denied" : "there is no such file";
      throw new InvalidGraphException(Place.NOWHERE, "cannot read " + path + ": " + why);
    }
  }

  private JsonObject readSaved(Path path) throws IOException {
    try {
      byte[] bytes = context.readInput(path, LARGEST_CATALOG);
      if (new String(bytes, StandardCharsets.ISO_8859_1).contains("\"Deferred({'name' => ")) {
        throw new Failure(
            "it was saved as plain json, which has turned a Deferred value into text");
      }
      return JsonObject.parse(bytes);
    } catch (IOException e) {
      throw new Failure(
          e.getMessage()
              + "; save a catalog with: puppet catalog compile --render-as rich_data_json"
              + " --log_level warning --manifest site.pp");
    }
  }

  private JsonObject compile(JsonObject what)
      throws IOException, InvalidGraphException, InterruptedException {
    watchSettings();
    for (String tree : puppet().installation().list("trees", String.class)) {
      triggers.watchTree(Path.of(tree));
    }
    exports.beginCompile();
    PuppetReply reply = puppet().request(what.with("op", "compile"), exports::ofType);
    messages.relay(reply);
    Problem problem = reply.problem().orElse(null);
    if (problem != null) {
      Place at = problem.place();
      throw new InvalidGraphException(
          at.file().isEmpty() ? new Place(place.file(), at.line(), at.column()) : at,
          problem.message());
    }
    triggers.requireUnchanged(reply.result().object("read"));
    exports.endCompile(reply.result().list("exports", JsonObject.class), place);
    return reply.result().object("catalog");
  }

  private void watchSettings() throws IOException, InterruptedException {
    for (String file : puppet().installation().list("files", String.class)) {
      triggers.watchFile(Path.of(file));
    }
  }

  private Graph translate(PuppetCatalog catalog)
      throws IOException, InvalidGraphException, InterruptedException {
    if (isAgent) {
      // Puppet starts only now, so that it sees the plugins that were just synced.
      watchSettings();
    }
    JsonObject installation = puppet == null ? JsonObject.EMPTY : puppet.installation();
    ModuleFiles files = moduleFiles(catalog, installation);
    int interval = puppet == null ? DEFAULT_RUN_INTERVAL : runInterval;
    var translation = new TranslationContext(catalog, interval, files, context::readInput);
    Map<CatalogItem, ItemHandling> handlings = CatalogTranslator.translate(translation);
    HandedOverResources handedOver = new HandedOverResources(arguments, translation, handlings);
    if (!handedOver.isEmpty() && PuppetProcess.findProgram().isPresent()) {
      handedOver.analyze(puppet());
    } else if (!handedOver.isEmpty()) {
      messages.warn(
          "Puppet is not installed, so the resources that need it will fail; install puppet-agent");
    }
    var options =
        new GraphAssembler.Options(
            handedOver::declare, installation.flag("noop"), arguments.keepsOrder());
    var assembler = new GraphAssembler(catalog, handlings, handedOver.relationships(), options);
    List<Declaration> resources = new ArrayList<>(assembler.resources());
    if (!handedOver.isEmpty()) {
      resources.add(handedOver.catalogAnchor());
    }
    messages.summarize(handlings);
    messages.mentionStrayFragments(catalog);
    Sharing sharing = new Sharing(exports.own(), List.of(), Optional.empty(), List.of());
    return new Graph(GRAPH, Optional.empty(), resources, assembler.edges(), sharing);
  }

  private ModuleFiles moduleFiles(PuppetCatalog catalog, JsonObject installation)
      throws IOException, InterruptedException {
    if (isAgent) {
      return PuppetAgent.serverFiles(puppet(), catalog.environment());
    }
    return ModuleFiles.on(
        installation.has("modulepath")
            ? installation.list("modulepath", String.class).stream().map(Path::of).toList()
            : arguments.modulepath());
  }

  private PuppetProcess puppet() throws IOException, InterruptedException {
    if (puppet == null) {
      puppet = PuppetProcess.start(arguments.settings(), isAgent);
      JsonObject installation = puppet.installation();
      runInterval = Math.max(1, installation.number("runinterval"));
      if (isAgent) {
        disabledLock.follow(Path.of(installation.text("disabled_lockfile")));
      }
      if (installation.flag("filtered")) {
        throw new Failure(
            "Tend applies whole catalogs; remove tags and skip_tags from puppet.conf");
      }
    }
    return puppet;
  }

  @Override
  public void close() {
    disabledLock.close();
    triggers.close();
    exports.close();
  }
}
