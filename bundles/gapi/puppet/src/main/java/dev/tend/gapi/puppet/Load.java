package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Sharing;
import dev.tend.api.machine.Machine;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import dev.tend.gapi.puppet.translate.Handling;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.Surroundings;
import dev.tend.gapi.puppet.translate.Translation;
import dev.tend.gapi.puppet.weave.Weave;
import dev.tend.service.puppet.Json;
import dev.tend.service.puppet.PuppetProcess;
import dev.tend.service.puppet.PuppetProgram;
import dev.tend.service.puppet.Reply;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way from a manifest to a graph. Puppet is started at most once, and only if it is needed. */
final class Load implements AutoCloseable {
  private static final String GRAPH = "puppet";
  private static final int LARGEST_CATALOG = 256 << 20;

  private final Arguments arguments;
  private final Place place;
  private final Machine machine;
  private final Triggers triggers;
  private final Exports exports;
  private final Remarks remarks;
  private final boolean isAgent;
  private @Nullable PuppetProcess puppet;
  private List<Declaration> exported = List.of();

  Load(Arguments arguments, Machine machine, Triggers triggers, Exports exports, Remarks remarks) {
    this.arguments = arguments;
    this.machine = machine;
    this.triggers = triggers;
    this.exports = exports;
    this.remarks = remarks;
    place = arguments.origin().place();
    isAgent = arguments.origin() instanceof Origin.Agent;
  }

  Graph graph() throws IOException, InvalidGraphException, InterruptedException {
    if (arguments.conf().isPresent()) {
      requireInput(arguments.conf().get());
    }
    Catalog catalog = new Catalog(obtain(), place);
    if (exports.lack().isPresent()) {
      // Without what it collects, a purge or a concat would destroy what is there.
      Problem lack =
          new Problem(place, "it collects exported resources: " + exports.lack().get().message());
      List<Sharing.Gap> gap = List.of(new Sharing.Gap(Optional.empty(), lack));
      return new Graph(
          GRAPH,
          Optional.empty(),
          List.of(),
          List.of(),
          new Sharing(List.of(), List.of(), Optional.empty(), gap));
    }
    return translate(catalog);
  }

  private Json obtain() throws IOException, InvalidGraphException, InterruptedException {
    return switch (arguments.origin()) {
      case Origin.Manifest(Path path) -> {
        requireInput(path);
        yield compile(Json.of("manifest", path.toAbsolutePath()));
      }
      case Origin.Code(String code) -> compile(Json.of("code", code));
      case Origin.Saved(Path path) -> {
        requireInput(path);
        if (arguments.conf().isPresent()) {
          var _ = puppet();
        }
        yield readSaved(path);
      }
      case Origin.Agent _ -> AgentRun.catalog(arguments.settings(), machine);
    };
  }

  /** Puppet would take a missing manifest for an empty one, and pass over a missing puppet.conf. */
  private void requireInput(Path path) throws IOException, InvalidGraphException {
    if (Files.isDirectory(path)) {
      triggers.tree(path);
    } else {
      triggers.file(path);
    }
    if (!Files.isReadable(path)) {
      String why = Files.exists(path) ? "permission denied" : "there is no such file";
      throw new InvalidGraphException(Place.NOWHERE, "cannot read " + path + ": " + why);
    }
  }

  private Json readSaved(Path path) throws IOException {
    try {
      byte[] bytes = triggers.read(path, LARGEST_CATALOG);
      if (new String(bytes, StandardCharsets.ISO_8859_1).contains("\"Deferred({'name' => ")) {
        throw new Failure(
            "it was saved as plain json, which has turned a Deferred value into text");
      }
      return Json.parse(bytes);
    } catch (IOException e) {
      throw new Failure(
          e.getMessage()
              + "; save a catalog with: puppet catalog compile --render-as rich_data_json"
              + " --log_level warning --manifest site.pp");
    }
  }

  private Json compile(Json what) throws IOException, InvalidGraphException, InterruptedException {
    Json survey = puppet().survey();
    for (String file : survey.list("files", String.class)) {
      triggers.file(Path.of(file));
    }
    for (String tree : survey.list("trees", String.class)) {
      triggers.tree(Path.of(tree));
    }
    exports.beginCompile();
    Reply reply = puppet().ask(what.with("op", "compile"), exports::ofType);
    remarks.relay(reply);
    Problem problem = reply.problem().orElse(null);
    if (problem != null) {
      Place at = problem.place();
      throw new InvalidGraphException(
          at.file().isEmpty() ? new Place(place.file(), at.line(), at.column()) : at,
          problem.message());
    }
    triggers.wereRead(reply.result().object("read"));
    exported =
        reply.result().list("exports", Json.class).stream()
            .map(data -> Exports.declare(new Item(data, place)))
            .toList();
    return reply.result().object("catalog");
  }

  private Graph translate(Catalog catalog)
      throws IOException, InvalidGraphException, InterruptedException {
    // For an agent, only now: Puppet must see the plugins that have just been synced.
    Json survey = isAgent || puppet != null ? puppet().survey() : Json.EMPTY;
    for (String file : isAgent ? survey.list("files", String.class) : List.<String>of()) {
      triggers.file(Path.of(file));
    }
    Surroundings around =
        new Surroundings(catalog, intervalIn(survey), moduleFiles(catalog, survey), triggers::read);
    Map<Item, Handling> handlings = Translation.of(around);
    HandOver handOver =
        new HandOver(
            arguments, around, handlings, Optional.of(catalog.environment()).filter(_ -> isAgent));
    if (!handOver.isEmpty() && PuppetProgram.find().isPresent()) {
      handOver.consult(puppet());
    } else if (!handOver.isEmpty()) {
      remarks.warn(
          "Puppet is not installed, so the resources that need it will fail; install puppet-agent");
    }
    Weave weave =
        new Weave(
            catalog,
            handlings,
            handOver.relations(),
            new Weave.Terms(handOver::part, survey.flag("noop"), arguments.keepsOrder()));
    List<Declaration> resources = new ArrayList<>(weave.resources());
    handOver.holder().ifPresent(resources::add);
    remarks.tally(handlings);
    remarks.mentionStrayFragments(catalog);
    return new Graph(
        GRAPH,
        Optional.empty(),
        resources,
        weave.edges(),
        new Sharing(exported, List.of(), Optional.empty(), List.of()));
  }

  private ModuleFiles moduleFiles(Catalog catalog, Json survey)
      throws IOException, InterruptedException {
    if (isAgent) {
      return AgentRun.files(puppet(), catalog.environment());
    }
    return ModuleFiles.on(
        survey.has("modulepath")
            ? survey.list("modulepath", String.class).stream().map(Path::of).toList()
            : arguments.modulepath());
  }

  private static int intervalIn(Json survey) {
    return survey.has("runinterval")
        ? Math.max(1, survey.number("runinterval"))
        : Triggers.USUAL_INTERVAL;
  }

  private PuppetProcess puppet() throws IOException, InterruptedException {
    if (puppet == null) {
      puppet = PuppetProcess.start(arguments.settings(), isAgent);
      triggers.every(intervalIn(puppet.survey()));
      if (isAgent) {
        triggers.pauseWhileExists(Path.of(puppet.survey().text("disabled_lockfile")));
      }
      if (puppet.survey().flag("filtered")) {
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
