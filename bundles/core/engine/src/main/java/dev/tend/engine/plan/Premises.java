package dev.tend.engine.plan;

import dev.tend.engine.Input;
import dev.tend.engine.Removals;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.spi.Scope;
import java.util.Map;

/**
 * What a plan rests on, apart from its graph and its resources.
 *
 * @param facts what must be the same when it is applied, by a few words for each: the machine, the
 *     prefix, the ledger, and each kind's version
 */
public record Premises(
    Input input, Scope scope, WorldChoice world, Removals removals, Map<String, String> facts) {}
