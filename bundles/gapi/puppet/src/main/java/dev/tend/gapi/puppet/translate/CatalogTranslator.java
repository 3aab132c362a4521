package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides how each resource of a catalog is handled. */
public final class CatalogTranslator {
  private final TranslationContext context;
  private final ManagedPaths paths;
  private final ConcatTranslator concats;
  private final DefaultProviders providers = DefaultProviders.ofThisMachine();

  private CatalogTranslator(TranslationContext context) {
    this.context = context;
    paths = new ManagedPaths(context.catalog());
    concats = new ConcatTranslator(context, paths);
  }

  /** The result is in manifest order. */
  public static Map<CatalogItem, ItemHandling> translate(TranslationContext context)
      throws InvalidGraphException, InterruptedException {
    CatalogTranslator translator = new CatalogTranslator(context);
    Map<CatalogItem, ItemHandling> handlings = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    for (CatalogItem item : context.catalog().items()) {
      try {
        handlings.put(item, translator.handle(item));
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

  /**
   * Any attribute that a translator leaves unread has the resource handed to Puppet.
   *
   * @throws InvalidGraphException if Puppet too would refuse the whole catalog
   */
  private ItemHandling handle(CatalogItem item)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    if (item.isContainer()) {
      return ItemHandling.Passive.RELAY;
    }
    if (item.is("Concat_fragment") || item.is("Schedule") || item.is("Filebucket")) {
      return ItemHandling.Passive.SILENT;
    }
    DeletionPathCheck.requirePlain(item);
    AttributeReader resource = new AttributeReader(item);
    ItemHandling handling =
        switch (item.type()) {
          case "Anchor" -> ItemHandling.Passive.RELAY;
          case "Concat_file" -> concats.translate(resource);
          case "Exec" -> new ExecTranslator(resource, context).translate(paths);
          case "File" -> new FileTranslator(resource, context, paths).translate();
          case "Group" -> new AccountTranslator(resource, "groupadd").group();
          case "Notify" -> translateNotify(resource);
          case "Package" -> new PackageTranslator(providers).translate(resource);
          case "Service" -> new ServiceTranslator(providers, context).translate(resource);
          case "User" -> new AccountTranslator(resource, "useradd").user();
          default -> throw new Untranslatable("Tend has no kind for its type");
        };
    resource.requireAllRead();
    return handling;
  }

  /** Puppet logs a Notify again at every run. */
  private ItemHandling translateNotify(AttributeReader resource) throws Untranslatable {
    resource.ignore("withpath");
    String name = resource.name();
    Object body =
        resource.item.isSensitive("message")
            ? resource.content("message").orElseThrow()
            : resource.text("message").orElse(name);
    Map<String, ?> meta = Map.of("poll", context.runInterval());
    var message =
        new ItemHandling.TendResource("msg", resource.item.title(), Map.of("body", body), meta);
    return new ItemHandling.Native(message, ItemHandling.Refresh.IGNORED, Optional.empty(), false);
  }
}
