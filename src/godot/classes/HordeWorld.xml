<?xml version="1.0" encoding="UTF-8" ?>
<class name="HordeWorld" inherits="Node">
	<brief_description>
		Steers the instances of [HordeCrowd]s to goals, around blocks and each other.
	</brief_description>
	<description>
		An agent is an instance whose position, yaw and gait the world sets. The world is a rectangle of the XZ plane in its crowds' own space, so give those nodes the same global transform. A [Rect2] or [Vector2] is X and Z, and the Y of a point is ignored.
		[codeblock]
		var goal := world.add_goal(player.position)
		world.add_agents(crowd, crowd.get_ids(), {goal = goal, speed = 1.5})
		world.move_goal(goal, player.position) # whenever the player moves
		[/codeblock]
		It steps before the crowds advance, since its process priorities start at -1. Give it the [member process_callback] and [member speed_scale] that they have. An agent goes when its instance is removed, or its crowd is freed. Errors are as in [HordeCrowd].
	</description>
	<methods>
		<method name="add_block">
			<return type="int" />
			<param index="0" name="rect" type="Rect2" />
			<description>Adds a box that nobody enters, and returns its id.</description>
		</method>
		<method name="remove_block">
			<return type="bool" />
			<param index="0" name="block" type="int" />
			<description>Removes a block.</description>
		</method>
		<method name="set_heights">
			<return type="bool" />
			<param index="0" name="heights" type="PackedFloat32Array" />
			<param index="1" name="columns" type="int" />
			<description>Rows along X that span [member bounds], as in [member HeightMapShape3D.map_data]. None makes the ground flat.</description>
		</method>
		<method name="get_ground">
			<return type="Dictionary" />
			<param index="0" name="point" type="Vector3" />
			<description>The [code]height[/code] and [code]normal[/code] there, and whether it is [code]blocked[/code].</description>
		</method>
		<method name="add_goal">
			<return type="int" />
			<param index="0" name="position" type="Vector3" />
			<param index="1" name="radius" type="float" default="0.0" />
			<param index="2" name="size" type="Vector2" default="Vector2(0, 0)" />
			<description>Adds a point, a disc, or a box with rounded corners, and returns its id.</description>
		</method>
		<method name="move_goal">
			<return type="bool" />
			<param index="0" name="goal" type="int" />
			<param index="1" name="position" type="Vector3" />
			<description>Takes constant time. Later steps renew the routes.</description>
		</method>
		<method name="remove_goal">
			<return type="bool" />
			<param index="0" name="goal" type="int" />
			<description>Its agents are left with no goal.</description>
		</method>
		<method name="finish_fields">
			<return type="bool" />
			<description>Brings every route up to date at once: for a loading screen, after adding the agents.</description>
		</method>
		<method name="add_agents">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>
				Each starts where its instance is. Adding one again teleports it, or changes these options:
				- [code]goal[/code]; [code]speed[/code] (1.5); [code]radius[/code] (0.3); [code]turn_rate[/code], in radians a second (6); [code]lift[/code], its height over the ground.
				- [code]idle[/code], [code]walk[/code], [code]run[/code]: the names of its gaits' clips. By default they are found by those words, and [code]""[/code] is none.
				- [code]walk_speed[/code], [code]run_speed[/code]: at which their feet do not slide. [code]fade[/code]: seconds between gaits (0.25). [code]manual[/code]: the world plays no clips.
			</description>
		</method>
		<method name="remove_agents">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<description>The instances stop where they are.</description>
		</method>
		<method name="lay">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<param index="2" name="length" type="float" default="1.0" />
			<description>For corpses: removes them as agents, and tilts them to the slope over [param length].</description>
		</method>
		<method name="set_goal">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<param index="2" name="goal" type="int" />
			<description>With 0 they stand, and make way for others.</description>
		</method>
		<method name="set_speed">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<param index="2" name="speeds" type="Variant" />
			<description>One number for all, or a list with one for each.</description>
		</method>
		<method name="push">
			<return type="bool" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="ids" type="PackedInt64Array" />
			<param index="2" name="velocities" type="Variant" />
			<description>Throws them, with one [Vector2] for all or a list with one for each. The velocity dies away.</description>
		</method>
		<method name="explode">
			<return type="bool" />
			<param index="0" name="center" type="Vector3" />
			<param index="1" name="radius" type="float" />
			<param index="2" name="speed" type="float" />
			<description>Pushes every agent within [param radius] away. Below 0 it pulls.</description>
		</method>
		<method name="get_agent">
			<return type="Dictionary" />
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="id" type="int" />
			<description>Its [code]goal[/code], [code]state[/code] (an [enum AgentState]), [code]position[/code], [code]velocity[/code], [code]speed[/code] and [code]radius[/code]; or nothing if it is no agent.</description>
		</method>
		<method name="step">
			<return type="bool" />
			<param index="0" name="seconds" type="float" />
			<description>Steers, and emits the signals that are due. Then advance each crowd by the same time.</description>
		</method>
		<method name="save">
			<return type="PackedByteArray" />
			<param index="0" name="crowds" type="Array" />
			<description>List all the crowds that have agents, and save those at the same moment.</description>
		</method>
		<method name="restore">
			<return type="bool" />
			<param index="0" name="bytes" type="PackedByteArray" />
			<param index="1" name="crowds" type="Array" />
			<description>Takes the restored crowds, in the same order. [member bounds], [member cell_size] and [member tick_rate] become the save's.</description>
		</method>
	</methods>
	<members>
		<member name="bounds" type="Rect2" setter="set_bounds" getter="get_bounds" default="Rect2(-100, -100, 200, 200)">
			Where agents can be. Set this and the next two before the first call.
		</member>
		<member name="cell_size" type="float" setter="set_cell_size" getter="get_cell_size" default="0.0">
			Of the flow fields, which find a gap only if it is over a cell wider than the agent. 0 is 0.5, or 1 in a large world.
		</member>
		<member name="tick_rate" type="float" setter="set_tick_rate" getter="get_tick_rate" default="10.0">
			How many times a second each agent is steered.
		</member>
		<member name="process_callback" type="int" setter="set_process_callback" getter="get_process_callback" default="0">
			When it steps: a [enum ProcessCallback].
		</member>
		<member name="speed_scale" type="float" setter="set_speed_scale" getter="get_speed_scale" default="1.0">
			Multiplies the time of each step.
		</member>
	</members>
	<signals>
		<signal name="arrived">
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="id" type="int" />
			<param index="2" name="goal" type="int" />
			<description>An agent touches its goal.</description>
		</signal>
		<signal name="blocked">
			<param index="0" name="crowd" type="HordeCrowd" />
			<param index="1" name="id" type="int" />
			<param index="2" name="goal" type="int" />
			<description>An agent stands as near as it can get. It goes on when a way opens.</description>
		</signal>
	</signals>
	<constants>
		<constant name="AGENT_IDLE" value="0" enum="AgentState">It has no goal.</constant>
		<constant name="AGENT_MOVING" value="1" enum="AgentState">It is on its way.</constant>
		<constant name="AGENT_ARRIVED" value="2" enum="AgentState">It touches its goal.</constant>
		<constant name="AGENT_BLOCKED" value="3" enum="AgentState">It can get no nearer.</constant>
		<constant name="PROCESS_CALLBACK_IDLE" value="0" enum="ProcessCallback">In each frame.</constant>
		<constant name="PROCESS_CALLBACK_PHYSICS" value="1" enum="ProcessCallback">In each physics step.</constant>
		<constant name="PROCESS_CALLBACK_MANUAL" value="2" enum="ProcessCallback">Only by [method step].</constant>
	</constants>
</class>
