-- Instances that follow sockets, and the lives of the crowds that they join.
local check, horde = require "check", require "horde"
local case, same, raises, camera = check.case, check.same, check.raises, check.front_camera()

local function new() return check.puppet_crowd { sprites = false } end

local function carrier()
    local knights, torches = new(), new()
    local knight, torch = knights:spawn { clip = "still", y = -2 }, torches:spawn { clip = "still", x = 50 }
    knights:attach(knight, "tip", torches, torch)
    return knights, knight, torches, torch
end

case("a child follows its socket, and is detached where it is", function()
    local knights, knight, torches, torch = carrier()
    torches:set(torch, "position", 0, 0, 0.5)
    knights:set(knight, "velocity", 1, 0, 0)
    knights:advance(2)
    same({ torches:get(torch, "position") }, { 2, 0, 0.5 })
    local crowd, parent, socket, offset = torches:get_attachment(torch, {})
    same({ crowd, parent, socket, offset }, { knights, knight, "tip", { 0, 0, 0.5, 0, 0, 0, 1, 1, 1, 1 } })
    torches:detach(torch)
    knights:advance(2)
    same({ torches:get(torch, "position") }, { 2, 0, 0.5 })
    assert(torches:get_attachment(torch) == nil)
end)

case("many at once", function()
    local knights, torches = new(), new()
    local ids, children = knights:spawn_many({ { x = 1 }, { x = 2 } }, { clip = "still" }), { torches:spawn() }
    torches:remove(children[1]) -- so that the two crowds' ids differ
    torches:spawn_many({ {}, {} }, nil, children)
    knights:attach_many(ids, "tip", torches, check.pack("uint64_t", children))
    same(torches:get_many(children, "position"), { 1, 2, 0, 2, 2, 0 })
    torches:detach_many(children)
    assert(torches:get_attachment(children[2]) == nil)
    raises("children: one for each of the 2 ids", knights.attach_many, knights, ids, "tip", torches, { children[1] })
    raises("children[1]: " .. ids[1] .. " is stale", knights.attach_many, knights, ids, "tip", torches, ids)
end)

case("mistakes", function()
    local knights, knight, torches, torch = carrier()
    raises("would make a cycle", torches.attach, torches, torch, "tip", knights, knight)
    raises("there is no socket 'hand'; the asset has 'tip'", knights.attach, knights, knight, "hand", torches, torch)
    raises("child_crowd: horde.crowd expected, got number", knights.attach, knights, knight, "tip", torch)
    raises("a filter may only read", torches.within, torches, 0, 0, 0, 9, nil, function() knights:remove(knight) end)
    raises("a filter may only read", knights.within, knights, 0, 0, 0, 9, nil, function() torches:close() end)
    same(torches:within(0, 0, 0, 9, nil, function() return knights:get(knight, "position") end), { torch })
    knights:remove(knight)
    assert(torches:get_attachment(torch) == nil)
end)

case("closing a parent detaches its children at once, though a view holds it", function()
    local knights, _, torches, torch = carrier()
    local view = horde.view(knights)
    knights:close()
    torches:set(torch, "velocity", 1, 0, 0)
    torches:advance(1)
    same({ torches:get(torch, "position") }, { 1, 0, 0 })
    view:close()
end)

-- Each crowd carries an instance of the next, and the last one of the first.
local function circle()
    local crowds, carried = { new(), new(), new() }, {}
    for i, crowd in ipairs(crowds) do carried[i] = crowd:spawn() end
    for i, crowd in ipairs(crowds) do
        crowd:attach(crowd:spawn { clip = "still", x = i }, "tip", crowds[i % 3 + 1], carried[i % 3 + 1])
    end
    return crowds, carried
end

case("joined crowds are closed or collected in every order", function()
    for _, order in ipairs { { 1, 2, 3 }, { 1, 3, 2 }, { 2, 1, 3 }, { 2, 3, 1 }, { 3, 1, 2 }, { 3, 2, 1 } } do
        for closed = 0, 3 do
            local crowds, carried = circle()
            for step, gone in ipairs(order) do
                if step == closed then crowds[gone]:close() end
                crowds[gone] = nil
                collectgarbage()
                collectgarbage()
                for i, crowd in pairs(crowds) do
                    local parent = (i + 1) % 3 + 1
                    crowd:advance(0.1)
                    assert(crowd:get_attachment(carried[i]) == crowds[parent])
                    same(crowd:within(parent, 2, 0, 0.1), { carried[i] })
                end
            end
        end
    end
end)

case("a parent may be collected in the middle of a search of its children", function()
    local holder, torches = { new() }, new()
    local spawns = {}
    for i = 1, 200 do spawns[i] = { x = i, clip = "still" } end
    local children = torches:spawn_many(spawns)
    holder[1]:attach_many(holder[1]:spawn_many(spawns), "tip", torches, children)
    same(#torches:within(0, 0, 0, 999, nil, function()
        holder[1] = nil
        return collectgarbage()
    end), 200)
    torches:set_many(children, "velocity", { 0, 0, 1 })
end)

case("a child's view follows a change to its parent", function()
    host.open_context()
    local knights, knight, torches = carrier()
    local view, renderer = horde.view(torches), horde.renderer(torches)
    local function shown()
        host.clear()
        renderer:draw(view)
        return host.pixel(0.5, 0.35) > 0
    end
    knights:set(knight, "position", 99, 0, 0)
    view:cull(camera)
    assert(not shown())
    knights:set(knight, "position", 0, -2, 0)
    assert(shown())
    knights:set(knight, "layers", 0)
    assert(not shown())
    knights:close()
    assert(shown())
end)

package.loaded.left_to_the_end = circle()
