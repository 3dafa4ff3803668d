/* Shortest paths and spanning trees, each found by two algorithms that must agree. */
#include "support.h"

enum { NODES = 64, EDGES = 600, FAR = 1 << 28 };

typedef struct {
    int from, to, weight, next;
} edge;

typedef struct {
    int first[NODES], edge_count;
    edge edges[EDGES + 1]; /* Edge 0 ends a list. */
} graph;

typedef struct {
    int count;
    uint64_t entries[EDGES + 2];
} queue;

void connect_nodes(graph *map, int from, int to, int weight)
{
    map->edges[++map->edge_count] = (edge){from, to, weight, map->first[from]};
    map->first[from] = map->edge_count;
}

void enqueue(queue *heap, int priority, int item)
{
    uint64_t entry = (uint64_t)priority << 32 | (uint32_t)item;
    int hole = ++heap->count;
    for (; hole > 1 && heap->entries[hole / 2] > entry; hole /= 2)
        heap->entries[hole] = heap->entries[hole / 2];
    heap->entries[hole] = entry;
}

int dequeue(queue *heap)
{
    uint64_t top = heap->entries[1], last = heap->entries[heap->count--];
    int hole = 1;
    for (int child; (child = 2 * hole) <= heap->count; hole = child) {
        child += child < heap->count && heap->entries[child + 1] < heap->entries[child];
        if (last <= heap->entries[child])
            break;
        heap->entries[hole] = heap->entries[child];
    }
    heap->entries[hole] = last;
    return (int)(uint32_t)top;
}

/* Dijkstra's algorithm if distances accumulate along a path, and Prim's if they do not. */
int grow_tree(const graph *map, int source, bool accumulate, int *distances)
{
    queue heap = {0};
    bool done[NODES] = {false};
    int total = 0;
    for (int node = 0; node < NODES; node++)
        distances[node] = node == source ? 0 : FAR;
    enqueue(&heap, 0, source);
    while (heap.count) {
        int node = dequeue(&heap);
        if (done[node])
            continue;
        done[node] = true;
        total += distances[node];
        for (int i = map->first[node]; i; i = map->edges[i].next) {
            const edge *link = &map->edges[i];
            int distance = link->weight + (accumulate ? distances[node] : 0);
            if (!done[link->to] && distance < distances[link->to])
                enqueue(&heap, distances[link->to] = distance, link->to);
        }
    }
    return total;
}

void floyd_warshall(const graph *map, int distances[NODES][NODES])
{
    for (int from = 0; from < NODES; from++) {
        for (int to = 0; to < NODES; to++)
            distances[from][to] = from == to ? 0 : FAR;
        for (int i = map->first[from]; i; i = map->edges[i].next)
            if (map->edges[i].weight < distances[from][map->edges[i].to])
                distances[from][map->edges[i].to] = map->edges[i].weight;
    }
    for (int via = 0; via < NODES; via++)
        for (int from = 0; from < NODES; from++)
            for (int to = 0; to < NODES; to++)
                if (distances[from][via] + distances[via][to] < distances[from][to])
                    distances[from][to] = distances[from][via] + distances[via][to];
}

int find_root(int *parents, int node)
{
    return parents[node] == node ? node : (parents[node] = find_root(parents, parents[node]));
}

int kruskal(const graph *map)
{
    queue heap = {0};
    int parents[NODES], total = 0;
    for (int node = 0; node < NODES; node++)
        parents[node] = node;
    for (int i = 1; i <= map->edge_count; i++)
        enqueue(&heap, map->edges[i].weight, i);
    while (heap.count) {
        const edge *link = &map->edges[dequeue(&heap)];
        int from = find_root(parents, link->from), to = find_root(parents, link->to);
        total += from == to ? 0 : link->weight;
        parents[from] = to;
    }
    return total;
}

/* Backtracking search, with the attacked squares of the next row as bit sets. */
int count_queens(uint32_t board, uint32_t columns, uint32_t rising, uint32_t falling)
{
    int count = columns == board;
    for (uint32_t open = board & ~(columns | rising | falling); open; open &= open - 1) {
        uint32_t queen = open & -open;
        count +=
            count_queens(board, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    return count;
}

int main(void)
{
    static graph map;
    static int all_pairs[NODES][NODES], distances[NODES];
    uint32_t seed = 8, checksum = 0;
    for (int i = 0; i < EDGES / 2; i++) {
        int from = i % NODES, weight = 1 + random_below(&seed, 500);
        int to = i < NODES ? (i + 1) % NODES : random_below(&seed, NODES);
        connect_nodes(&map, from, to, weight);
        connect_nodes(&map, to, from, weight);
    }
    floyd_warshall(&map, all_pairs);
    for (int source = 0; source < NODES; source++) {
        checksum = mix(checksum, grow_tree(&map, source, true, distances));
        CHECK(memcmp(distances, all_pairs[source], sizeof distances) == 0);
    }
    print_checksum("paths", checksum);
    int weight = kruskal(&map);
    CHECK(weight == grow_tree(&map, 0, false, distances));
    print_checksum("tree", weight);
    CHECK(count_queens(255, 0, 0, 0) == 92);
    return 0;
}
