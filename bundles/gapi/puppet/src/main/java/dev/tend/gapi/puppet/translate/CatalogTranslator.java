package dev.tend.gapi.puppet.translate;

import static java.util.Map.entry;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.puppet.catalog.CatalogItem;
import dev.tend.gapi.puppet.catalog.PuppetCatalog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides how each resource of a catalog is handled. */
public final class CatalogTranslator {

  private CatalogTranslator() {}

  /** The result is in manifest order. */
  public static Map<CatalogItem, ItemHandling> translate(TranslationContext context)
      throws InvalidGraphException, InterruptedException {
    Map<String, TypeTranslator> translators = translators(context.catalog());
    Map<CatalogItem, ItemHandling> handlings = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    for (CatalogItem item : context.catalog().items()) {
      try {
        handlings.put(item, handle(item, translators.get(item.type()), context));
      } catch (Untranslatable e) {
        handlings.put(item, new ItemHandling.HandedOver(String.valueOf(e.getMessage())));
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
    ManagedPaths paths = new ManagedPaths(catalog);
    DefaultProviders providers = DefaultProviders.ofThisMachine();
    return Map.ofEntries(
        entry("Anchor", (_, _) -> ItemHandling.Passive.RELAY),
        entry(
            "File",
            (resource, context) -> new FileTranslator(resource, context, paths).translate()),
        entry("Concat_file", new ConcatTranslator(catalog, paths)),
        entry("Notify", new NotifyTranslator()),
        entry("Exec", new ExecTranslator(paths)),
        entry("Package", new PackageTranslator(providers)),
        entry("Service", new ServiceTranslator(providers)),
        entry("User", new UserTranslator()),
        entry("Group", new GroupTranslator()));
  }

  private static ItemHandling handle(
      CatalogItem item, @Nullable TypeTranslator translator, TranslationContext context)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    if (item.isContainer()) {
      return ItemHandling.Passive.RELAY;
    }
    if (item.is("Concat_fragment") || item.is("Schedule") || item.is("Filebucket")) {
      return ItemHandling.Passive.SILENT;
    }
    DeletionPathCheck.requirePlain(item);
    if (translator == null) {
      throw new Untranslatable("Tend has no kind for its type");
    }
    AttributeReader attributes = new AttributeReader(item);
    ItemHandling handling = translator.translate(attributes, context);
    attributes.requireAllRead();
    return handling;
  }
}
