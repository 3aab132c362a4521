package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Sharing;
import dev.tend.api.machine.Machine;
import dev.tend.gapi.puppet.catalog.CatalogItem;
import dev.tend.gapi.puppet.catalog.PuppetCatalog;
import dev.tend.gapi.puppet.graph.GraphAssembler;
import dev.tend.gapi.puppet.translate.CatalogTranslator;
import dev.tend.gapi.puppet.translate.ItemHandling;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.TranslationContext;
import dev.tend.kit.json.JsonObject;
import dev.tend.service.puppet.PuppetProcess;
import dev.tend.service.puppet.PuppetProgram;
import dev.tend.service.puppet.PuppetReply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One load, from the manifest to the graph. It starts Puppet at most once, and only if needed. */
final class CatalogLoad implements AutoCloseable {
  private static final String GRAPH = "puppet";
  private static final int LARGEST_CATALOG = 256 << 20;

  private final PuppetArguments arguments;
  private final Place place;
  private final Machine machine;
  private final RecompileTriggers triggers;
  private final ExportedResources exports;
  private final LoadMessages messages;
  private final boolean isAgent;
  private @Nullable PuppetProcess puppet;
  private List<Declaration> exported = List.of();

  CatalogLoad(
      PuppetArguments arguments,
      Machine machine,
      RecompileTriggers triggers,
      ExportedResources exports,
      LoadMessages messages) {
    this.arguments = arguments;
    this.machine = machine;
    this.triggers = triggers;
    this.exports = exports;
    this.messages = messages;
    place = arguments.origin().place();
    isAgent = arguments.origin() instanceof CatalogOrigin.Agent;
  }

  Graph graph() throws IOException, InvalidGraphException, InterruptedException {
    if (arguments.conf().isPresent()) {
      requireInput(arguments.conf().get());
    }
    PuppetCatalog catalog = new PuppetCatalog(obtainCatalog(), place);
    if (exports.failure().isPresent()) {
      // Without the collected resources, a purge or a concat would destroy what is there.
      Problem problem =
          new Problem(
              place, "it collects exported resources: " + exports.failure().get().message());
      List<Sharing.Gap> gaps = List.of(new Sharing.Gap(Optional.empty(), problem));
      Sharing sharing = new Sharing(List.of(), List.of(), Optional.empty(), gaps);
      return new Graph(GRAPH, Optional.empty(), List.of(), List.of(), sharing);
    }
    return translate(catalog);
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
      case CatalogOrigin.Agent _ -> PuppetAgent.fetchCatalog(arguments.settings(), machine);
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
      byte[] bytes = triggers.read(path, LARGEST_CATALOG);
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
    JsonObject installation = puppet().installation();
    for (String file : installation.list("files", String.class)) {
      triggers.watchFile(Path.of(file));
    }
    for (String tree : installation.list("trees", String.class)) {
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
    exported =
        reply.result().list("exports", JsonObject.class).stream()
            .map(data -> ExportedResources.declare(new CatalogItem(data, place)))
            .toList();
    return reply.result().object("catalog");
  }

  private Graph translate(PuppetCatalog catalog)
      throws IOException, InvalidGraphException, InterruptedException {
    // For an agent, Puppet starts only now, so that it sees the plugins that were just synced.
    JsonObject installation =
        isAgent || puppet != null ? puppet().installation() : JsonObject.EMPTY;
    for (String file : isAgent ? installation.list("files", String.class) : List.<String>of()) {
      triggers.watchFile(Path.of(file));
    }
    TranslationContext context =
        new TranslationContext(
            catalog, intervalIn(installation), moduleFiles(catalog, installation), triggers::read);
    Map<CatalogItem, ItemHandling> handlings = CatalogTranslator.translate(context);
    HandedOverResources handedOver =
        new HandedOverResources(
            arguments, context, handlings, Optional.of(catalog.environment()).filter(_ -> isAgent));
    if (!handedOver.isEmpty() && PuppetProgram.find().isPresent()) {
      handedOver.analyze(puppet());
    } else if (!handedOver.isEmpty()) {
      messages.warn(
          "Puppet is not installed, so the resources that need it will fail; install puppet-agent");
    }
    GraphAssembler assembler =
        new GraphAssembler(
            catalog,
            handlings,
            handedOver.relationships(),
            new GraphAssembler.Options(
                handedOver::declare, installation.flag("noop"), arguments.keepsOrder()));
    List<Declaration> resources = new ArrayList<>(assembler.resources());
    if (!handedOver.isEmpty()) {
      resources.add(handedOver.catalogAnchor());
    }
    messages.summarize(handlings);
    messages.mentionStrayFragments(catalog);
    Sharing sharing = new Sharing(exported, List.of(), Optional.empty(), List.of());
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

  private static int intervalIn(JsonObject installation) {
    return installation.has("runinterval")
        ? Math.max(1, installation.number("runinterval"))
        : RecompileTriggers.DEFAULT_INTERVAL;
  }

  private PuppetProcess puppet() throws IOException, InterruptedException {
    if (puppet == null) {
      puppet = PuppetProcess.start(arguments.settings(), isAgent);
      triggers.setInterval(intervalIn(puppet.installation()));
      if (isAgent) {
        triggers.pauseWhileExists(Path.of(puppet.installation().text("disabled_lockfile")));
      }
      if (puppet.installation().flag("filtered")) {
        throw new Failure(
            "Tend applies whole catalogs; remove tags and skip_tags from puppet.conf");
      }
    }
    return puppet;
  }

  @Override
  public void close() {
    if (puppet != null) {
      puppet.close();
    }
  }
}
