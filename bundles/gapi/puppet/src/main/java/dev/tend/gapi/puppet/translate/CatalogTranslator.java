package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.puppet.catalog.CatalogItem;
import dev.tend.gapi.puppet.catalog.PuppetCatalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how each resource of a catalog is handled. */
public final class CatalogTranslator {
  private static final TypeTranslator RELAY = (_, _) -> Handling.Passive.RELAY;

  private CatalogTranslator() {}

  /** The result is in manifest order. */
  public static Map<CatalogItem, Handling> translate(TranslationContext around)
      throws InvalidGraphException, InterruptedException {
    Map<String, TypeTranslator> translators = translators(around.catalog());
    Map<CatalogItem, Handling> handlings = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    for (CatalogItem item : around.catalog().items()) {
      try {
        handlings.put(item, handle(item, translators.get(item.type()), around));
      } catch (Untranslatable e) {
        handlings.put(item, new Handling.HandedOver(String.valueOf(e.getMessage())));
      } catch (InvalidGraphException e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    return handlings;
  }

  /** They are new for each catalog, so a translator may cache what it has found. */
  private static Map<String, TypeTranslator> translators(PuppetCatalog catalog) {
    Map<String, TypeTranslator> translators = new HashMap<>();
    translators.put("Anchor", RELAY);
    ManagedPaths paths = new ManagedPaths(catalog);
    translators.put("File", new FileTranslator(paths));
    translators.put("Concat_file", new ConcatTranslator(catalog, paths));

    translators.put("Notify", new NotifyTranslator());
    DefaultProviders providers = DefaultProviders.ofThisMachine();
    translators.put("Exec", new ExecTranslator(paths));
    translators.put("Package", new PackageTranslator(providers));
    translators.put("Service", new ServiceTranslator(providers));
    translators.put("User", new UserTranslator());
    translators.put("Group", new GroupTranslator());
    return translators;
  }

  private static Handling handle(
      CatalogItem item, @Nullable TypeTranslator translator, TranslationContext around)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    if (item.isContainer()) {
      return Handling.Passive.RELAY;
    }
    if (item.is("Concat_fragment") || item.is("Schedule") || item.is("Filebucket")) {
      return Handling.Passive.MUTE;
    }
    DeletionPathCheck.requirePlain(item);
    if (translator == null) {
      throw new Untranslatable("Tend has no kind for its type");
    }
    AttributeReader attributes = new AttributeReader(item);
    Handling handling = translator.translate(attributes, around);
    attributes.requireAllRead();
    return handling;
  }
}
