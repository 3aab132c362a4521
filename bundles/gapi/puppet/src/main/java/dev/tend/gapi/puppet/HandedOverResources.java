package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import dev.tend.gapi.puppet.graph.RelationshipFinder;
import dev.tend.gapi.puppet.graph.RelationshipFinder.Relationship;
import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.FileSources;
import dev.tend.gapi.puppet.translate.ItemHandling;
import dev.tend.gapi.puppet.translate.ModuleFiles;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
import dev.tend.gapi.puppet.translate.TranslationContext;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import dev.tend.service.puppet.PuppetProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The resources that Puppet itself is to handle, and the catalog that they may look at. */
final class HandedOverResources {
  static final String KIND = "puppet";

  private static final ResourceId CATALOG_ANCHOR = new ResourceId("anchor", "Puppet's catalog");

  private final PuppetCatalog catalog;
  private final List<CatalogItem> handedOver = new ArrayList<>();
  private final List<JsonObject> visibleResources = new ArrayList<>();
  private final Map<String, Object> setup;
  private final Map<CatalogItem, List<String>> sources = new HashMap<>();
  private final int poll;
  private final int runInterval;
  private boolean catalogIsSecret;
  private JsonObject analysis = JsonObject.EMPTY;

  HandedOverResources(
      PuppetArguments arguments,
      TranslationContext context,
      Map<CatalogItem, ItemHandling> handlings)
      throws InterruptedException {
    catalog = context.catalog();
    poll = arguments.poll();
    runInterval = context.runInterval();
    setup = new LinkedHashMap<>(Map.of("settings", arguments.settings()));
    ModuleFiles modules = context.files();
    if (arguments.origin() instanceof CatalogOrigin.Agent) {
      setup.put("environment", catalog.environment());
      // An agent's module files lie on its server.
      modules = _ -> Optional.empty();
    }
    for (CatalogItem item : catalog.items()) {
      if (handlings.get(item) instanceof ItemHandling.HandedOver) {
        handedOver.add(item);
        sources.put(item, item.is("File") ? FileSources.localPaths(item, modules) : List.of());
      }
    }
    if (!handedOver.isEmpty()) {
      collectVisibleResources(handlings);
    }
  }

  /** Native resources need only be found there, so their content and secrets are left out. */
  private void collectVisibleResources(Map<CatalogItem, ItemHandling> handlings) {
    boolean needsFragments = handedOver.stream().anyMatch(item -> item.is("Concat_file"));
    for (CatalogItem item : catalog.items()) {
      JsonObject data = item.withoutRelationships();
      if (handlings.get(item) instanceof ItemHandling.HandedOver
          || (needsFragments && item.is("Concat_fragment"))) {
        visibleResources.add(data);
        catalogIsSecret |= item.holdsSecret();
      } else if (!item.isContainer()) {
        JsonObject plain =
            data.object("parameters")
                .without(item.sensitiveParameters())
                .without(List.of("content"));
        visibleResources.add(
            data.with("parameters", plain).without(List.of("sensitive_parameters")));
      }
    }
  }

  boolean isEmpty() {
    return handedOver.isEmpty();
  }

  /** Has the types' own code validate these resources, and say how they are related. */
  void analyze(PuppetProcess puppet) throws Failure, InvalidGraphException, InterruptedException {
    JsonObject load = new JsonObject(setup).with("op", "load").with("catalog", visibleResources);
    var _ = puppet.request(load).result();
    List<String> references = RelationshipFinder.unresolved(catalog);
    JsonObject relate =
        JsonObject.of("op", "relate", "resources", handedOver, "references", references);
    analysis = puppet.request(relate).result();
    JsonObject refusals = analysis.object("refusals");
    List<Problem> problems =
        handedOver.stream()
            .filter(item -> refusals.has(item.toString()))
            .map(item -> new Problem(item.place(), item + ": " + refusals.text(item.toString())))
            .toList();
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
  }

  List<Relationship> relationships() throws InvalidGraphException {
    Map<String, CatalogItem> otherNames = new HashMap<>();
    JsonObject names = analysis.object("names");
    for (String name : names.entries().keySet()) {
      catalog.find(names.text(name)).ifPresent(item -> otherNames.put(name, item));
    }
    List<Relationship> automatic = new ArrayList<>();
    for (JsonObject edge : analysis.list("edges", JsonObject.class)) {
      Optional<CatalogItem> from = catalog.find(edge.text("from"));
      Optional<CatalogItem> to = catalog.find(edge.text("to"));
      if (from.isPresent() && to.isPresent()) {
        automatic.add(new Relationship(from.get(), to.get(), edge.flag("refreshes")));
      }
    }
    return RelationshipFinder.find(catalog, otherNames, automatic);
  }

  ItemHandling.TendResource declare(CatalogItem item) {
    Map<String, Object> fields = new LinkedHashMap<>(setup);
    JsonObject resource = item.withoutRelationships();
    JsonObject parameters = resource.object("parameters");
    Map<String, Value> sensitive = new LinkedHashMap<>();
    parameters
        .entries()
        .forEach((name, value) -> {
          if (item.isSensitive(name)) {
            sensitive.put(name, secret(value, item.place()));
          }
        });
    String json =
        JsonWriter.toText(resource.with("parameters", parameters.without(sensitive.keySet())));
    fields.put("resource", new Value.Text(json, false, item.place()));
    if (!sensitive.isEmpty()) {
      fields.put("sensitive", sensitive);
    }
    fields.put("catalog", new Value.Reference(CATALOG_ANCHOR, "value", item.place()));
    // These may act at every check, so they get no more checks than Puppet would give them.
    boolean isAction = item.is("Exec") || item.is("Notify") || item.is("Tidy");
    fields.put("interval", isAction ? runInterval : Math.min(poll, runInterval));
    fields.put("rerun_after", runInterval);
    List<String> reported = analysis.object("files").list(item.toString(), String.class);
    fields.put("paths", item.path().map(List::of).orElse(reported));
    fields.put("sources", sources.getOrDefault(item, List.of()));
    return new ItemHandling.TendResource(KIND, item.toString(), fields);
  }

  /** A string's quotes are left out of its secret part, so that it is redacted in messages too. */
  private static Value secret(Object value, Place place) {
    String json = JsonWriter.toText(value);
    int quote = value instanceof String ? 1 : 0;
    SecretPart part = new SecretPart(quote, json.length() - quote, Optional.empty());
    return new Value.Text(json, true, place, List.of(part));
  }

  /** The resource that holds the catalog once for all of them, as a secret if any part is one. */
  Declaration catalogAnchor() {
    String json = JsonWriter.toText(JsonObject.of("resources", visibleResources));
    // The engine redacts each long word of a secret wherever it shows, and most words of a catalog
    // are public. With its spaces escaped, the catalog is a single word.
    String text = catalogIsSecret ? json.replace(" ", "\\u0020") : json;
    Value value = new Value.Text(text, catalogIsSecret, Place.NOWHERE);
    return Declaration.of(CATALOG_ANCHOR.kind(), CATALOG_ANCHOR.name(), Map.of("value", value));
  }
}
