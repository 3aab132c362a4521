package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.kit.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A catalog's resources in manifest order, which can be found by title, name or alias. */
public final class PuppetCatalog {
  /** A container, and one thing directly in it. A class may be in several. */
  public record Containment(CatalogItem container, CatalogItem content) {}

  private final List<CatalogItem> items = new ArrayList<>();
  private final List<Containment> containment = new ArrayList<>();
  private final Map<String, CatalogItem> names = new HashMap<>();
  private final Map<String, List<CatalogItem>> types = new HashMap<>();
  private final String environment;

  public PuppetCatalog(JsonObject data, Place place) throws InvalidGraphException {
    if (!(data.entries().get("resources") instanceof List<?> listed)) {
      throw new InvalidGraphException(place, "this is not a Puppet catalog: it lists no resources");
    }
    environment = data.text("environment");
    for (Object resource : listed) {
      JsonObject fields = resource instanceof JsonObject object ? object : JsonObject.EMPTY;
      CatalogItem item = new CatalogItem(fields, place);
      add(item);
      if (fields.has("parameters") && !(fields.entries().get("parameters") instanceof JsonObject)) {
        throw new InvalidGraphException(
            item.place(), "the parameters of " + item + " are no map; compile the catalog again");
      }
    }
    items.forEach(this::addAliases);
    if (data.has("edges") && !(data.entries().get("edges") instanceof List)) {
      throw new InvalidGraphException(place, "the catalog's edges are no list; compile it again");
    }
    for (JsonObject edge : data.list("edges", JsonObject.class)) {
      Optional<CatalogItem> container = find(edge.text("source"));
      Optional<CatalogItem> content = find(edge.text("target"));
      if (container.isEmpty() || content.isEmpty()) {
        throw new InvalidGraphException(
            place,
            "the catalog puts %s in %s, but lacks one of them; compile it again"
                .formatted(edge.text("target"), edge.text("source")));
      }
      containment.add(new Containment(container.get(), content.get()));
    }
  }

  private void add(CatalogItem item) throws InvalidGraphException {
    if (item.type().isEmpty() || item.title().isEmpty()) {
      throw new InvalidGraphException(
          item.place(), "a resource of the catalog has no type or no title; compile it again");
    }
    if (names.putIfAbsent(key(item.type(), item.title()), item) != null) {
      throw new InvalidGraphException(item.place(), item + " is in the catalog twice");
    }
    items.add(item);
    types.computeIfAbsent(item.type(), _ -> new ArrayList<>()).add(item);
  }

  private void addAliases(CatalogItem item) {
    item.words("alias").forEach(alias -> names.putIfAbsent(key(item.type(), alias), item));
    // A Concat_file stands for the File that it would generate.
    item.path().ifPresent(path -> names.putIfAbsent(key("File", path), item));
    if (!item.isContainer()) {
      names.putIfAbsent(key(item.type(), item.name("name")), item);
    }
  }

  private static String key(String type, String title) {
    return type + "[" + (type.equals("Class") ? title.toLowerCase(Locale.ROOT) : title);
  }

  public List<CatalogItem> items() {
    return items;
  }

  public List<CatalogItem> ofType(String type) {
    return types.getOrDefault(type, List.of());
  }

  public List<Containment> containment() {
    return containment;
  }

  public String environment() {
    return environment;
  }

  /** Takes {@code Type[name]}, where the name is a title, an alias, or a path or namevar. */
  public Optional<CatalogItem> find(String reference) {
    int open = reference.indexOf('[');
    if (open < 1 || !reference.endsWith("]")) {
      return Optional.empty();
    }
    String type = CatalogItem.capitalised(reference.substring(0, open));
    return find(type, reference.substring(open + 1, reference.length() - 1));
  }

  public Optional<CatalogItem> find(String type, String name) {
    CatalogItem item = names.get(key(type, name));
    return Optional.ofNullable(
        item == null && type.equals("File") ? names.get(key(type, CatalogItem.clean(name))) : item);
  }
}
