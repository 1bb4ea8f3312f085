package dev.redoubt.sentinel.net;

import dev.redoubt.sentinel.group.GroupView.Instance;

/** A real Redis or Valkey that replicates a group, with what it last answered. */
public record RedisReplica(Instance instance, RedisInfo info) {}
