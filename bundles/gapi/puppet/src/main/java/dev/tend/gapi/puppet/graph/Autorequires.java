package dev.tend.gapi.puppet.graph;

import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the autorequires of Puppet's core types, which a catalog does not list. */
final class Autorequires {
  /** A program at the start of a line, by its absolute path or in quotes. */
  private static final Pattern PROGRAM = Pattern.compile("(?md)^(?:(/\\S+)|\"([^\"]+)\")");

  private final PuppetCatalog catalog;
  private final CatalogItem item;
  private final List<CatalogItem> found = new ArrayList<>();

  private Autorequires(PuppetCatalog catalog, CatalogItem item) {
    this.catalog = catalog;
    this.item = item;
  }

  static List<CatalogItem> of(CatalogItem item, PuppetCatalog catalog) {
    Autorequires search = new Autorequires(catalog, item);
    switch (item.type()) {
      case "File", "Concat_file" -> search.ofFile();
      case "Exec" -> search.ofExec();
      case "User" -> search.ofUser();
      case "Package" ->
          List.of("responsefile", "adminfile", "source").forEach(name -> search.need("File", name));
      default -> {}
    }
    search.found.removeIf(item::equals);
    return search.found;
  }

  private void ofFile() {
    String path = item.path().orElseThrow();
    for (int end = path.lastIndexOf('/');
        end >= 0 && found.isEmpty();
        end = path.lastIndexOf('/', end - 1)) {
      catalog.find("File", path.substring(0, Math.max(end, 1))).ifPresent(found::add);
    }
    need("File", "target");
    if (item.parameters().text("ensure").startsWith("/")) {
      need("File", "ensure");
    }
    needFirstByName("User", "owner");
    needFirstByName("Group", "group");
  }

  private void ofExec() {
    need("File", "cwd");
    needProgram(item.parameter("command").orElse(item.title()));
    for (String guard : List.of("onlyif", "unless")) {
      CatalogItem.asList(item.parameter(guard)).forEach(this::needProgram);
    }
    needFirstByName("User", "user");
  }

  private void needProgram(Object command) {
    Object first =
        command instanceof List<?> words && !words.isEmpty() ? words.getFirst() : command;
    if (first instanceof String text) {
      for (Matcher program = PROGRAM.matcher(text); program.find(); ) {
        String path = Objects.requireNonNullElse(program.group(1), program.group(2));
        catalog.find("File", path).ifPresent(found::add);
      }
    }
  }

  private void ofUser() {
    for (String group : item.words("gid")) {
      Stream<CatalogItem> byNumber =
          catalog.ofType("Group").stream().filter(one -> one.words("gid").contains(group));
      (isNumber(group) ? byNumber.findFirst() : catalog.find("Group", group)).ifPresent(found::add);
    }
    need("Group", "groups");
  }

  private void need(String type, String parameter) {
    item.words(parameter).forEach(name -> catalog.find(type, name).ifPresent(found::add));
  }

  private void needFirstByName(String type, String parameter) {
    item.words(parameter).stream()
        .findFirst()
        .filter(name -> !isNumber(name))
        .flatMap(name -> catalog.find(type, name))
        .ifPresent(found::add);
  }

  private static boolean isNumber(String text) {
    return text.chars().allMatch(Character::isDigit);
  }
}
