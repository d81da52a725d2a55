<?xml version="1.0" encoding="UTF-8" ?>
<class name="HordeCrowd" inherits="Node3D">
	<brief_description>
		Plays and draws any number of animated characters of one [HordeAsset].
	</brief_description>
	<description>
		An instance is an id, not a node, and needs no call until it changes its mind. Ids are never 0, and never used again.
		[codeblock]
		var id := crowd.spawn(Vector3(0, 0, -3), {clip = "walk", velocity = Vector3(0, 0, 1)})
		crowd.play(id, "die", {fade = 0.2})
		[/codeblock]
		Positions are in this node's space, and characters face +Z. Clips, sockets, pieces, variants and masks go by name, or by an index from 0. A call that fails reports an error, changes nothing, and returns [code]false[/code], 0 or an empty value. All need an [member asset].
		An instance has these properties, for [method spawn], [method set_value] and [method get_value]:
		- [code]position[/code], [code]velocity[/code]: [Vector3]. With a velocity it moves by itself.
		- [code]yaw[/code], [code]turn_rate[/code]: radians about Y, and radians a second. Turning turns the velocity too.
		- [code]place[/code]: a [Vector4] of the position and the yaw. [code]motion[/code]: a [PackedFloat32Array] of the place, velocity and turn rate. These two are the quickest way to move many.
		- [code]rotation[/code]: [Quaternion]. [code]scale[/code]: [Vector3] or a number. [code]transform[/code]: [Transform3D].
		- [code]speed[/code]: 0 pauses, and below 0 reverses. [code]phase[/code]: how far through its clip it is, from 0 to 1.
		- [code]tint[/code]: a [Color] that multiplies its own. [code]custom[/code]: a [Vector4], which is [code]INSTANCE_CUSTOM[/code] in [member material].
		- [code]pieces[/code]: a list of all that it wears. [code]variant[/code]: a name. [code]dyes[/code]: up to four colours, whose alpha is their strength.
		- [code]layers[/code]: 32 bits, for [member visible_layers] and queries. It starts as 1, and 0 hides the instance.
		- [code]aim[/code]: a [Vector2] of yaw and pitch, for all above a mask's joint. [code]mask_speed[/code], [code]mask_phase[/code]: of the clip that plays with a mask.
		- [code]mute[/code]: the [enum Mute] bits of the signals that it does not emit. [code]user[/code]: an [int] of your own.
		Queries match the drawn pose. Their options are [code]layers[/code]; [code]exclude[/code], a list of ids; and [code]touching[/code], with which a box or a rectangle finds those with any triangle inside, not those whose position is.
	</description>
	<methods>
		<method name="spawn">
			<return type="int" />
			<param index="0" name="position" type="Vector3" default="Vector3(0, 0, 0)" />
			<param index="1" name="options" type="Dictionary" default="{}" />
			<description>Returns the new instance's id. The options are [code]clip[/code], any property, and the [code]mode[/code], [code]next_clip[/code] and [code]next_fade[/code] of [method play].</description>
		</method>
		<method name="spawn_many">
			<return type="PackedInt64Array" />
			<param index="0" name="positions" type="PackedVector3Array" />
			<param index="1" name="options" type="Dictionary" default="{}" />
			<description>As [method spawn]. A property takes what it does in [method set_many].</description>
		</method>
		<method name="remove">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<description>Removes an instance. What is attached to it is detached.</description>
		</method>
		<method name="remove_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<description>Removes all of them, or none.</description>
		</method>
		<method name="has">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<description>Whether the instance exists.</description>
		</method>
		<method name="get_count">
			<return type="int" />
			<description>How many instances there are.</description>
		</method>
		<method name="get_ids">
			<return type="PackedInt64Array" />
			<description>The ids of all instances.</description>
		</method>
		<method name="set_value">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<param index="1" name="property" type="StringName" />
			<param index="2" name="value" type="Variant" />
			<description>Sets one of an instance's properties.</description>
		</method>
		<method name="set_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="property" type="StringName" />
			<param index="2" name="values" type="Variant" />
			<description>Takes one value for all, or a list with one for each. A packed array of floats or vectors is read in place.</description>
		</method>
		<method name="get_value">
			<return type="Variant" />
			<param index="0" name="id" type="int" />
			<param index="1" name="property" type="StringName" />
			<description>Reads one of an instance's properties.</description>
		</method>
		<method name="get_many">
			<return type="Variant" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="property" type="StringName" />
			<description>Returns a packed array, or an [Array] where Godot has none of the property's type.</description>
		</method>
		<method name="play">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<param index="1" name="clip" type="Variant" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>
				Starts a clip. The options are:
				- [code]fade[/code]: seconds. [code]mode[/code]: a [enum Mode]. [code]speed[/code]: by default, the instance's own.
				- [code]phase[/code]: where to start, from 0 to 1. [code]in_step[/code]: adds the outgoing clip's phase.
				- [code]next_clip[/code], [code]next_fade[/code]: plays once, and then that clip.
				- [code]mask[/code]: plays above that mask's joint only, while the rest keeps its clip.
			</description>
		</method>
		<method name="play_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="clip" type="Variant" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>As [method play], for all of them or none.</description>
		</method>
		<method name="stop_mask">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<param index="1" name="fade" type="float" default="0.0" />
			<description>Gives the part above the mask's joint back to the clip below.</description>
		</method>
		<method name="stop_mask_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="fade" type="float" default="0.0" />
			<description>As [method stop_mask].</description>
		</method>
		<method name="get_playback">
			<return type="Dictionary" />
			<param index="0" name="id" type="int" />
			<param index="1" name="masked" type="bool" default="false" />
			<description>Its [code]clip[/code], [code]mode[/code], [code]time[/code] in seconds, [code]ended[/code], [code]fade[/code] (below 1 while the clip fades in), [code]mask[/code] and [code]mask_weight[/code]. With [param masked], those of the clip that plays with a mask, or nothing.</description>
		</method>
		<method name="set_clip_speed">
			<return type="bool" />
			<param index="0" name="clip" type="Variant" />
			<param index="1" name="speed" type="float" />
			<description>The speeds of crowd, clip and instance multiply.</description>
		</method>
		<method name="set_clip_time">
			<return type="bool" />
			<param index="0" name="clip" type="Variant" />
			<param index="1" name="seconds" type="float" />
			<description>Sets a clip's shared clock, which moves the instances that loop it.</description>
		</method>
		<method name="get_clip_time">
			<return type="float" />
			<param index="0" name="clip" type="Variant" />
			<description>The seconds on a clip's shared clock.</description>
		</method>
		<method name="add_marker">
			<return type="bool" />
			<param index="0" name="clip" type="Variant" />
			<param index="1" name="seconds" type="float" />
			<param index="2" name="name" type="StringName" />
			<description>Adds a time at which [signal marker_reached] is emitted, beside those that were baked.</description>
		</method>
		<method name="mute_marker">
			<return type="bool" />
			<param index="0" name="name" type="StringName" />
			<param index="1" name="muted" type="bool" default="true" />
			<description>Turns the markers of this name off, or on again. An empty name means all. A muted marker costs nothing.</description>
		</method>
		<method name="attach">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<param index="1" name="socket" type="Variant" />
			<param index="2" name="child_crowd" type="HordeCrowd" />
			<param index="3" name="child" type="int" />
			<description>Makes [param child] follow a socket of [param id]. The child's transform is then set relative to the socket. The crowds may be the same; if not, give both nodes the same global transform.</description>
		</method>
		<method name="attach_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="socket" type="Variant" />
			<param index="2" name="child_crowd" type="HordeCrowd" />
			<param index="3" name="children" type="PackedInt64Array" />
			<description>As [method attach], with one child for each.</description>
		</method>
		<method name="detach">
			<return type="bool" />
			<param index="0" name="id" type="int" />
			<description>Takes the child, which stays where it is.</description>
		</method>
		<method name="detach_many">
			<return type="bool" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<description>As [method detach].</description>
		</method>
		<method name="get_attachment">
			<return type="Dictionary" />
			<param index="0" name="id" type="int" />
			<description>The parent's [code]crowd[/code], [code]id[/code] and [code]socket[/code], and the [code]offset[/code] from that; or nothing.</description>
		</method>
		<method name="within">
			<return type="PackedInt64Array" />
			<param index="0" name="center" type="Vector3" />
			<param index="1" name="radius" type="float" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>Those whose position is in a sphere, lowest id first.</description>
		</method>
		<method name="in_box">
			<return type="PackedInt64Array" />
			<param index="0" name="box" type="AABB" />
			<param index="1" name="options" type="Dictionary" default="{}" />
			<description>Those in a box.</description>
		</method>
		<method name="in_screen_rect">
			<return type="PackedInt64Array" />
			<param index="0" name="camera" type="Camera3D" />
			<param index="1" name="rect" type="Rect2" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>Those in a rectangle of the camera's viewport, as for a drag of the mouse.</description>
		</method>
		<method name="nearest">
			<return type="Dictionary" />
			<param index="0" name="center" type="Vector3" />
			<param index="1" name="max_distance" type="float" default="inf" />
			<param index="2" name="options" type="Dictionary" default="{}" />
			<description>The [code]id[/code], [code]distance[/code] and [code]position[/code] of the nearest; or nothing.</description>
		</method>
		<method name="pick">
			<return type="Dictionary" />
			<param index="0" name="origin" type="Vector3" />
			<param index="1" name="direction" type="Vector3" />
			<param index="2" name="max_distance" type="float" default="inf" />
			<param index="3" name="options" type="Dictionary" default="{}" />
			<description>The [code]id[/code], [code]distance[/code], [code]position[/code] and [code]normal[/code] of the first posed triangle along a ray; or nothing.</description>
		</method>
		<method name="get_socket">
			<return type="Transform3D" />
			<param index="0" name="id" type="int" />
			<param index="1" name="socket" type="Variant" />
			<description>Where a socket is.</description>
		</method>
		<method name="get_socket_many">
			<return type="PackedFloat32Array" />
			<param index="0" name="ids" type="PackedInt64Array" />
			<param index="1" name="socket" type="Variant" />
			<description>Twelve numbers for each, as [member MultiMesh.buffer] takes them.</description>
		</method>
		<method name="get_bounds">
			<return type="AABB" />
			<param index="0" name="id" type="int" />
			<description>The box around an instance's pose.</description>
		</method>
		<method name="advance">
			<return type="bool" />
			<param index="0" name="seconds" type="float" />
			<description>Moves the clocks on, and emits the signals that are due. See [member process_callback].</description>
		</method>
		<method name="add_camera">
			<return type="bool" />
			<param index="0" name="camera" type="Camera3D" />
			<param index="1" name="render_layers" type="int" />
			<description>Also draws the crowd for one of up to five more cameras, as in a split screen. Give each camera a layer that the others' [member Camera3D.cull_mask] leaves out, and likewise [member render_layers].</description>
		</method>
		<method name="remove_camera">
			<return type="bool" />
			<param index="0" name="camera" type="Camera3D" />
			<description>Undoes [method add_camera]. So does freeing the camera.</description>
		</method>
		<method name="get_statistics">
			<return type="Dictionary" />
			<description>Of the last frame, without shadows: how many were [code]drawn[/code], how many of those as [code]sprites[/code], and the [code]triangles[/code] and [code]draws[/code].</description>
		</method>
		<method name="save">
			<return type="PackedByteArray" />
			<param index="0" name="others" type="Array" default="[]" />
			<description>All the instances, clocks and markers of this crowd and [param others]. A crowd can only be saved with those that it is attached to.</description>
		</method>
		<method name="restore">
			<return type="bool" />
			<param index="0" name="bytes" type="PackedByteArray" />
			<param index="1" name="others" type="Array" default="[]" />
			<description>Replaces the instances with those of a save, with the same ids. Each asset must have the names that it had. Restore a [HordeWorld] afterwards, since this drops the crowds' agents.</description>
		</method>
	</methods>
	<members>
		<member name="asset" type="HordeAsset" setter="set_asset" getter="get_asset">
			The character. With another, instances keep their phase and find their clip by name. With [code]null[/code], they are all removed.
		</member>
		<member name="speed_scale" type="float" setter="set_speed_scale" getter="get_speed_scale" default="1.0">
			Of all clips, fades and velocities.
		</member>
		<member name="process_callback" type="int" setter="set_process_callback" getter="get_process_callback" default="0">
			When it advances: a [enum ProcessCallback].
		</member>
		<member name="material" type="ShaderMaterial" setter="set_material" getter="get_material">
			Your own spatial shader, for meshes, sprites and shadows alike. Its [code]vertex()[/code] starts with [code]VERTEX[/code] and [code]NORMAL[/code] posed, in this node's space, and [code]INSTANCE_CUSTOM[/code] set to the property [code]custom[/code]. Its [code]fragment()[/code] starts with the character's [code]ALBEDO[/code], [code]EMISSION[/code] and [code]NORMAL[/code]. Those two functions must be in the shader's own file.
		</member>
		<member name="camera" type="Camera3D" setter="set_camera" getter="get_camera">
			The crowd is culled, and its levels are chosen, for this camera. By default it is the viewport's current one.
		</member>
		<member name="quality" type="float" setter="set_quality" getter="get_quality" default="1.0">
			Twice the quality allows half the error in pixels.
		</member>
		<member name="full_detail" type="bool" setter="set_full_detail" getter="get_full_detail" default="false">
			No culling, mesh levels or sprites. The crowd is then right from any camera, such as a [ReflectionProbe].
		</member>
		<member name="visible_layers" type="int" setter="set_visible_layers" getter="get_visible_layers" default="-1">
			Only the instances whose [code]layers[/code] share a bit with this are drawn.
		</member>
		<member name="render_layers" type="int" setter="set_render_layers" getter="get_render_layers" default="1">
			As [member VisualInstance3D.layers].
		</member>
		<member name="cast_shadows" type="bool" setter="set_cast_shadows" getter="get_cast_shadows" default="true">
			Whether it casts shadows, from any of Godot's lights.
		</member>
		<member name="shadow_distance" type="float" setter="set_shadow_distance" getter="get_shadow_distance" default="100.0">
			Instances this far from the camera cast no shadow. Match it to the sun's [member DirectionalLight3D.directional_shadow_max_distance].
		</member>
		<member name="shadow_margin" type="float" setter="set_shadow_margin" getter="get_shadow_margin" default="4.0">
			Instances this far out of view still cast shadows. Raise it for a low sun or large characters.
		</member>
		<member name="preview_count" type="int" setter="set_preview_count" getter="get_preview_count" default="9">
			How many instances the editor shows. The game starts with none.
		</member>
		<member name="preview_clip" type="String" setter="set_preview_clip" getter="get_preview_clip" default="&quot;&quot;">
			The clip that those play; by default, the first.
		</member>
	</members>
	<signals>
		<signal name="marker_reached">
			<param index="0" name="id" type="int" />
			<param index="1" name="marker" type="StringName" />
			<param index="2" name="clip" type="StringName" />
			<description>An instance passed a marker. An earlier handler may have removed it.</description>
		</signal>
		<signal name="clip_ended">
			<param index="0" name="id" type="int" />
			<param index="1" name="clip" type="StringName" />
			<description>A clip that plays once reached its end, with a mask or without.</description>
		</signal>
	</signals>
	<constants>
		<constant name="MODE_DEFAULT" value="0" enum="Mode">As the clip was baked.</constant>
		<constant name="MODE_LOOP" value="1" enum="Mode">Loops.</constant>
		<constant name="MODE_ONCE" value="2" enum="Mode">Plays once, and holds its last pose.</constant>
		<constant name="MODE_THEN" value="3" enum="Mode">Plays once, and then [code]next_clip[/code].</constant>
		<constant name="MODE_RELEASE" value="4" enum="Mode">With a mask: plays once, and then stops the mask over [code]next_fade[/code].</constant>
		<constant name="MUTE_MARKERS" value="1" enum="Mute">No [signal marker_reached].</constant>
		<constant name="MUTE_ENDS" value="2" enum="Mute">No [signal clip_ended].</constant>
		<constant name="PROCESS_CALLBACK_IDLE" value="0" enum="ProcessCallback">In each frame.</constant>
		<constant name="PROCESS_CALLBACK_PHYSICS" value="1" enum="ProcessCallback">In each physics step.</constant>
		<constant name="PROCESS_CALLBACK_MANUAL" value="2" enum="ProcessCallback">Only by [method advance].</constant>
	</constants>
</class>
