package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import dev.tend.gapi.puppet.translate.FileSources;
import dev.tend.gapi.puppet.translate.Handling;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.Surroundings;
import dev.tend.gapi.puppet.weave.Relation;
import dev.tend.gapi.puppet.weave.Relations;
import dev.tend.service.puppet.Json;
import dev.tend.service.puppet.PuppetProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The resources that Puppet itself is to handle, and the catalog that they may look at. */
final class HandOver {
  static final String KIND = "puppet";

  private static final ResourceId HOLDER = new ResourceId("anchor", "Puppet's catalog");

  private final Catalog catalog;
  private final List<Item> handed = new ArrayList<>();
  private final List<Json> context = new ArrayList<>();
  private final Map<String, Object> setup;
  private final Map<Item, List<String>> sources = new HashMap<>();
  private final int poll;
  private final int runInterval;
  private boolean contextIsSecret;
  private Json found = Json.EMPTY;

  /** Takes the environment of an agent. */
  HandOver(
      Arguments arguments,
      Surroundings around,
      Map<Item, Handling> handlings,
      Optional<String> environment)
      throws InterruptedException {
    catalog = around.catalog();
    poll = arguments.poll();
    runInterval = around.runInterval();
    setup = new LinkedHashMap<>(Map.of("settings", arguments.settings()));
    environment.ifPresent(name -> setup.put("environment", name));
    handlings.forEach((item, handling) -> {
      if (handling instanceof Handling.Handed) {
        handed.add(item);
      }
    });
    // An agent's module files lie on its server.
    ModuleFiles modules = environment.isPresent() ? _ -> Optional.empty() : around.files();
    for (Item item : handed) {
      if (item.is("File")) {
        sources.put(item, FileSources.localOnes(item, modules));
      }
    }
    if (!handed.isEmpty()) {
      describe(handlings);
    }
  }

  /** Native resources are there only to be found, so their content and secrets stay out. */
  private void describe(Map<Item, Handling> handlings) {
    boolean needsFragments = handed.stream().anyMatch(item -> item.is("Concat_file"));
    for (Item item : catalog.items()) {
      Json data = item.alone();
      if (handlings.get(item) instanceof Handling.Handed
          || (needsFragments && item.is("Concat_fragment"))) {
        context.add(data);
        contextIsSecret |= item.holdsSecret();
      } else if (!item.isContainer()) {
        Json parameters = data.object("parameters");
        List<String> withheld =
            parameters.entries().keySet().stream()
                .filter(name -> name.equals("content") || item.isSensitive(name))
                .toList();
        context.add(
            data.with("parameters", parameters.without(withheld))
                .without(List.of("sensitive_parameters")));
      }
    }
  }

  boolean isEmpty() {
    return handed.isEmpty();
  }

  /** Has the types' own code validate these resources, and say how they are related. */
  void consult(PuppetProcess puppet) throws Failure, InvalidGraphException, InterruptedException {
    Json load = new Json(setup).with("op", "load").with("catalog", context);
    var _ = puppet.ask(load).result();
    found =
        puppet
            .ask(
                Json.of(
                    "op",
                    "relate",
                    "resources",
                    handed,
                    "references",
                    Relations.unresolved(catalog)))
            .result();
    Json refusals = found.object("refusals");
    List<Problem> problems =
        handed.stream()
            .filter(item -> refusals.has(item.toString()))
            .map(item -> new Problem(item.place(), item + ": " + refusals.text(item.toString())))
            .toList();
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
  }

  List<Relation> relations() throws InvalidGraphException {
    Map<String, Item> otherNames = new HashMap<>();
    Json names = found.object("names");
    for (String name : names.entries().keySet()) {
      catalog.find(names.text(name)).ifPresent(item -> otherNames.put(name, item));
    }
    List<Relation> automatic = new ArrayList<>();
    for (Json edge : found.list("edges", Json.class)) {
      Optional<Item> from = catalog.find(edge.text("from"));
      Optional<Item> to = catalog.find(edge.text("to"));
      if (from.isPresent() && to.isPresent()) {
        automatic.add(new Relation(from.get(), to.get(), edge.flag("refreshes")));
      }
    }
    return Relations.of(catalog, otherNames, automatic);
  }

  Handling.Part part(Item item) {
    Map<String, Object> fields = new LinkedHashMap<>(setup);
    fields.put("resource", new Value.Text(item.alone().write(), item.holdsSecret(), item.place()));
    fields.put("catalog", new Value.Reference(HOLDER, "value", item.place()));
    // These may act at every check, so they get no more checks than Puppet would give them.
    boolean isAction = item.is("Exec") || item.is("Notify") || item.is("Tidy");
    fields.put("interval", isAction ? runInterval : Math.min(poll, runInterval));
    fields.put("rerun_after", runInterval);
    fields.put(
        "paths",
        item.path()
            .map(List::of)
            .orElseGet(() -> found.object("files").list(item.toString(), String.class)));
    fields.put("sources", sources.getOrDefault(item, List.of()));
    return new Handling.Part(KIND, item.toString(), fields);
  }

  /** The resource that holds the catalog once for all of them. */
  Optional<Declaration> holder() {
    Value text =
        new Value.Text(Json.of("resources", context).write(), contextIsSecret, Place.NOWHERE);
    return isEmpty()
        ? Optional.empty()
        : Optional.of(Declaration.of(HOLDER.kind(), HOLDER.name(), Map.of("value", text)));
  }
}
