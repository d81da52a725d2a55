<?xml version="1.0" encoding="UTF-8" ?>
<class name="HordeAsset" inherits="Resource">
	<brief_description>
		A baked character, for a [HordeCrowd].
	</brief_description>
	<description>
		A [code].horde[/code] file imports as one, and so does a recipe such as [code]zombie.crowd.json[/code], which the editor writes when a model is dragged onto [member HordeCrowd.asset]. So does a model whose [b]Import As[/b] is [b]Horde Asset[/b], which is the default for a name such as [code]zombie.crowd.glb[/code].
		To use a [code].horde[/code] file that was not imported, set [member data] from [method FileAccess.get_file_as_bytes], and call [method make_sprites]. Damaged data is an error at its first use.
	</description>
	<methods>
		<method name="get_info">
			<return type="Dictionary" />
			<description>The lists of names [code]clips[/code], [code]sockets[/code], [code]pieces[/code], [code]variants[/code], [code]masks[/code], [code]meshes[/code], [code]joints[/code] and [code]materials[/code]; [code]size[/code], its longest side; [code]bounds[/code], of every pose; [code]rest_bounds[/code]; and [code]triangles[/code], at full detail.</description>
		</method>
		<method name="get_clip">
			<return type="Dictionary" />
			<param index="0" name="clip" type="Variant" />
			<description>A clip's [code]name[/code], [code]index[/code], [code]duration[/code], [code]loop[/code], [code]bounds[/code], and [code]ground_velocity[/code], at which its feet do not slide.</description>
		</method>
		<method name="make_sprites">
			<return type="bool" />
			<param index="0" name="budget" type="int" default="0" />
			<description>Makes the sprites that draw the far crowd, which takes up to a few seconds. [param budget] is in bytes on the GPU; 0 is about 16 MiB. The importer does this.</description>
		</method>
	</methods>
	<members>
		<member name="data" type="PackedByteArray" setter="set_data" getter="get_data" default="PackedByteArray()">
			The bytes of a [code].horde[/code] file. Crowds follow a change, and their instances find their clips by name.
		</member>
		<member name="sprite_data" type="PackedByteArray" setter="set_sprite_data" getter="get_sprite_data" default="PackedByteArray()">
			What [method make_sprites] made. Without it, the far crowd uses the coarsest mesh. If it is of other [member data] or of another release, the sprites are made again.
		</member>
	</members>
</class>
