package dev.tend.service.template.interpreter;

import java.util.List;
import java.util.Map;

/** A template's statements, and its blocks by name, wherever in it they stand. */
record ParsedTemplate(
    List<Statement> statements,
    Map<String, LinkStatements.Block> blocks,
    HeaderSettings settings) {}
