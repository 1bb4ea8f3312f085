package dev.redoubt.sentinel.net;

import dev.redoubt.protocol.Endpoint;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/**
 * What all the groups of one sentinel share.
 *
 * @param loop the sentinel's one thread
 * @param controlLoop gRPC's thread
 * @param stateFolder holds a file for each group
 * @param events takes the name and payload of each event
 * @param onChange runs whenever a group may look different to clients
 */
public record Surroundings(
    EventLoop loop,
    EventLoopGroup controlLoop,
    Listeners listeners,
    Endpoint ownAddress,
    String peerPassword,
    Path stateFolder,
    BiConsumer<String, String> events,
    Runnable onChange) {}
