package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how each resource of a catalog is handled. */
public final class Translation {
  private static final Translator RELAY = (_, _) -> Handling.Passive.RELAY;

  private Translation() {}

  /** In manifest order. */
  public static Map<Item, Handling> of(Surroundings around)
      throws InvalidGraphException, InterruptedException {
    Map<String, Translator> translators = translators(around.catalog());
    Map<Item, Handling> handlings = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    for (Item item : around.catalog().items()) {
      try {
        handlings.put(item, handle(item, translators.get(item.type()), around));
      } catch (Untranslatable e) {
        handlings.put(item, new Handling.Handed(String.valueOf(e.getMessage())));
      } catch (InvalidGraphException e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    return handlings;
  }

  /** New for each catalog, so a translator may keep what it has found in one. */
  private static Map<String, Translator> translators(Catalog catalog) {
    Map<String, Translator> translators = new HashMap<>();
    translators.put("Anchor", RELAY);
    ManagedPaths paths = new ManagedPaths(catalog);
    translators.put("File", new FileEntries(paths));
    translators.put("Concat_file", new Concats(catalog, paths));

    translators.put("Notify", new Notices());
    Platform platform = Platform.ofThisMachine();
    translators.put("Exec", new Execs(paths));
    translators.put("Package", new Packages(platform));
    translators.put("Service", new Services(platform));
    translators.put("User", new Users());
    translators.put("Group", new Groups());
    return translators;
  }

  private static Handling handle(Item item, @Nullable Translator translator, Surroundings around)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    if (item.isContainer()) {
      return Handling.Passive.RELAY;
    }
    if (item.is("Concat_fragment") || item.is("Schedule") || item.is("Filebucket")) {
      return Handling.Passive.MUTE;
    }
    DeletedPaths.requirePlain(item);
    if (translator == null) {
      throw new Untranslatable("Tend has no kind for its type");
    }
    Attributes attributes = new Attributes(item);
    Handling handling = translator.translate(attributes, around);
    attributes.requireAllRead();
    return handling;
  }
}
