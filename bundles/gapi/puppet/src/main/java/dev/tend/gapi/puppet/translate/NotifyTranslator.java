package dev.tend.gapi.puppet.translate;

import java.util.Map;

/** Translates a Notify, which Puppet logs again at every run. */
final class NotifyTranslator implements TypeTranslator {
  @Override
  public Handling translate(AttributeReader resource, TranslationContext around)
      throws Untranslatable {
    resource.ignore("withpath");
    String name = resource.text("name").orElse(resource.item.title());
    Object body =
        resource.item.isSensitive("message")
            ? resource.content("message").orElseThrow()
            : resource.text("message").orElse(name);
    Map<String, ?> fields = Map.of("body", body);
    return new Handling.Native(
        new Handling.TendResource(
            "msg", resource.item.title(), fields, Map.of("poll", around.runInterval())),
        Handling.Refresh.IGNORED);
  }
}
