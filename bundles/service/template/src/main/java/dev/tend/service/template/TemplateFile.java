package dev.tend.service.template;

/**
 * A file that a template includes, imports, extends or looks up.
 *
 * @param path what messages call it
 * @param text for a template, with LF at the ends of its lines
 */
public record TemplateFile(String path, String text) {}
