package dev.redoubt.sentinel.net;

import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.sentinel.scripts.ScriptQueue;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/**
 * What all the groups of one sentinel share.
 *
 * @param loop the sentinel's one thread
 * @param controlLoop gRPC's thread
 * @param errands gives a thread to each task that may block on the network
 * @param events takes the name and payload of each event
 * @param onChange runs whenever a group may look different to clients
 */
public record Surroundings(
    SentinelConfig config,
    EventLoop loop,
    EventLoopGroup controlLoop,
    Executor errands,
    Listeners listeners,
    ScriptQueue scripts,
    BiConsumer<String, String> events,
    Runnable onChange) {}
